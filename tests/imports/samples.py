"""One short interview, as each program would export it."""

import io

import docx

Q1, A1, Q2, A2 = (
    "您那时候在哪个厂？",
    "我十九岁进的机床厂，在修理车间。",
    "师傅对您好吗？",
    "我师傅姓周，话不多，对我很好。",
)


def filled(layout):
    return layout.format(Q1=Q1, A1=A1, Q2=Q2, A2=A2)


def rows(form, asker="小芳", teller="奶奶", times=("00:02", "00:05", "01:10", "1:00:15")):
    said = zip((asker, teller) * 2, times, (Q1, A1, Q2, A2), strict=True)
    return "".join(form.format(who=who, at=at, text=text) for who, at, text in said)


def cues(form, point="."):
    starts = ("00:00:02", "00:00:05", "00:01:10", "01:00:15")
    return rows(form, times=[f"{start}{point}000 --> {start}{point}900" for start in starts])


def word(*blocks):
    """A paragraph for each string, and a table for each list of rows."""
    document, file = docx.Document(), io.BytesIO()
    for block in blocks:
        if isinstance(block, str):
            document.add_paragraph(block)
            continue
        table = document.add_table(0, len(block[0]))
        for row in block:
            for cell, text in zip(table.add_row().cells, row, strict=True):
                cell.text = text
    document.save(file)
    return file.getvalue()


TINGWU = "访谈_原文\n2019年08月14日 17:24\n" + rows("{who}   {at}\n{text}\n\n", "发言人1", "发言人2")
TIMED = {
    "tingwu": TINGWU,
    "feishu": "2019年6月15日 下午 11:32|1小时 8分钟 33秒\n\n关键词:\n工厂、车床\n\n文字记录:\n"
    + rows("{who} {at} \n{text}\n\n", "说话人 1", "说话人 2"),
    "feishu in English": "Jun 15, 2019 11:32 PM|1h 8min\n\nKeywords:\nfactory\n\nTranscript:\n"
    + rows("{who} {at}\n{text}\n\n", "Mei Lin", "grandma lin"),
    "with a summary": "全文摘要\n受访者回忆了工厂的生活。\n原文\n" + rows("{who} {at}\n{text}\n"),
    "iflytek": rows("{who} {at}\n{text}\n", "说话人1", "说话人2", ("00:00:02", "00:00:05", "00:01:10", "01:00:15")),
    "otter": rows("{who}  {at}  \n{text}\n\n", "Speaker 1", "Unknown Speaker") + "Transcribed by https://otter.ai\n",
    "time first": rows("{at} {who}\n{text}\n"),
    "time on a line of its own": rows("{who}\n{at}\n{text}\n\n", "说话人1", "说话人2"),
    "time above the name": rows("{at}\n{who}: {text}\n\n"),
    "bracketed": rows("[{at}] {who}：{text}\n"),
    "tencent": rows("{who}({at}): {text}\n\n"),
    "time after the colon": rows("{who}: [{at}] {text}\n"),
    "on one line": rows("{who} {at} {text}\n", "说话人1", "说话人2"),
    "tabs": rows("{at}\t{who}\t{text}\n"),
    "csv": "时间,说话人,内容\n" + rows("{at},{who},{text}\n"),
    "zoom": "WEBVTT\n\nNOTE made by\na program\n\n" + cues("1\n{at}\n{who}: {text}\n\n"),
    "teams": "WEBVTT\n\n" + cues("0c7a1f0e-1111-4222-8333-0123456789ab/7-0\n{at} align:start\n<v {who}>{text}</v>\n\n"),
    "older teams": cues("{at}\n{who}\n{text}\n"),
    "srt": cues("7\n{at}\n<i>{who}：{text}</i>\n\n", ","),
    "srt without gaps": cues("7\n{at}\n[{who}] {text}\n", ","),
    "srt without names": cues("7\n{at}\n{text}\n\n", ","),
    "otter without names": rows("{at}  \n{text}\n\n"),
}
LINE_PHONE = "[LINE] 與奶奶的聊天記錄\n儲存日期： 2023/01/03 01:14\n\n2022/03/31（四）\n"
CLOCKS = ("09:46", "09:47", "12:05", "21:30")
UNTIMED = {
    "names": rows("{who}：{text}\n"),
    "questions and answers": "口述史访谈\n时间：2019年5月3日\n采访人：小芳\n受访人：林秀英\n\n"
    + rows("{who}：{text}\n", "问", "答"),
    "roles": "采访人：小芳\n受访人：林秀英\n" + rows("{who}：{text}\n", "采访人", "受访人"),
    "in one paragraph": filled("问：{Q1}答：{A1}\n问：{Q2} 答：{A2}"),
    "numbered": filled("Q1. {Q1}\nA1. {A1}\nQ2. {Q2}\nA2. {A2}"),
    "only the questions labelled": filled("问：{Q1}\n{A1}\n问：{Q2}\n{A2}"),
    "short names": filled("王小芳（以下简称王）：{Q1}\n林秀英（以下简称林）：{A1}\n王：{Q2}\n林（笑）：{A2}"),
    "markdown": rows("**{who}:** {text}\n\n"),
    "in brackets": rows("【{who}】{text}\n"),
    "name above": rows("{who}：\n{text}\n\n"),
    "bare name above": rows("{who}\n{text}\n\n"),
    "spelt loosely": filled("Speaker 1: {Q1}\nGRANDMA : {A1}\nspeaker1：{Q2}\n\u3000Grandma: {A2}"),
    "line phone": LINE_PHONE
    + rows("{at}\t{who}\t{text}\n", times=("上午09:46", "上午09:47", "下午12:05", "下午09:30")),
    "line in English": "[LINE] Chat history\n\nThu, 03/31/2022\n" + rows("{at}\t{who}\t{text}\n", times=CLOCKS),
    "line pc": "2022.03.31 星期四\n" + rows("{at} {who} {text}\n", "Mei Lin", "林 秀英", CLOCKS),
    "qq": rows("2022-03-31 {at}:00 {who}\n{text}\n\n", times=CLOCKS),
    "whatsapp": rows("[31/03/2022, {at}:00] {who}: {text}\n", times=CLOCKS),
}
