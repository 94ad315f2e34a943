"""The demo's pictures. They are plainly drawings, so that no one takes them for a real family's photos."""

from random import Random

from config.demo.canvas import Canvas, arc

INK, PAPER, EMBER, GOLD, WOOD = "#3b3a40", "#fbf6ea", "#b8502a", "#f4c66a", "#8a5a3a"
GREENS = ("#4f7a5a", "#6b9468", "#3f6b4f")


def drawn(scene: str) -> bytes:
    paint = {each.__name__: each for each in (river, steamer, bicycle, snow, lamp, jasmine)}[scene]
    return paint(Random(scene)).jpeg()


def river(chance: Random) -> Canvas:
    sheet = Canvas("#f6e7c8", "#fdf8ec")
    sheet.oval("#eda55c", 196, 44, 17)
    sheet.hills("#cfd9c4", 88, 11, 1)
    sheet.hills("#aec3a8", 110, 7, 3)
    for x, y, width in ((4, 80, 42), (40, 96, 38), (252, 86, 46), (226, 103, 32)):
        _house(sheet, x, y, width, PAPER, INK, "#6d625a")
    sheet.box("#8db5aa", 0, 138, 300, 62)
    for colour, up in (("#a59d8f", -1), ("#6f9a9288", 0.8)):
        deck = [(62, 0), (128, 42), (172, 42), (238, 0), *((x, -y) for x, y in arc(150, 0, 31, 31, 180, 360)[::-1])]
        sheet.shape(colour, *((x, 138 + up * y) for x, y in deck))
    sheet.line("#7d766b", 2, *arc(150, 138, 32, 32, 180, 360))
    sheet.line("#7d766b", 1.6, (62, 131), (127, 89), (173, 89), (238, 131))
    for x, y in ((62, 138), (84, 124), (106, 110), (127, 96), (173, 96), (194, 110), (216, 124), (238, 138)):
        sheet.box("#7d766b", x - 1, y - 9, 2, 10)
    for x, tall, colour in ((144, 14, "#41607a"), (156, 10, EMBER)):
        sheet.shape(colour, (x - 4.5, 96), (x - 2.5, 96 - tall), (x + 2.5, 96 - tall), (x + 4.5, 96))
        sheet.oval(INK, x, 93 - tall, 3.4)
    sheet.line(INK, 1.1, (156, 84), (157, 92))
    _ripples(sheet, chance, "#ffffff70", 142)
    for x in range(2, 74, 6):
        for y in range(0, chance.randint(25, 85) - x // 2, 5):
            sheet.oval(chance.choice(GREENS), x + y / 9 + chance.uniform(-1.5, 1.5), y, 3.6, 1, chance.randint(55, 125))
    return sheet


def steamer(chance: Random) -> Canvas:
    sheet = Canvas("#8fa3b8", "#ffe0a3")
    for radius, colour in ((52, "#ffe9b840"), (36, "#ffe9b860"), (22, "#f0954e")):
        sheet.oval(colour, 232, 122, radius)
    for x in range(258, 300, 7):
        sheet.box("#8c8794", x, chance.randint(110, 126), 7, 30)
    sheet.box("#52738a", 0, 132, 300, 68)
    _ripples(sheet, chance, "#ffffff40", 136)
    for y in range(136, 190, 5):
        sheet.oval("#f7bd72b0", 232 + chance.uniform(-5, 5), y, chance.uniform(8, 22), 0.7)
    for puff in range(6):
        sheet.oval("#fbf6ea55", 100 - puff * 14, 80 - puff * 6, 6 + puff * 2.4, 4 + puff * 1.2)
    sheet.box(EMBER, 100, 90, 13, 24)
    sheet.box(INK, 100, 88, 13, 5)
    sheet.box(PAPER, 76, 111, 66, 12)
    sheet.box("#efe4cf", 58, 122, 98, 14)
    sheet.line(INK, 0.9, (164, 134), (164, 92))
    sheet.line(INK, 0.3, (42, 135), (164, 94), (188, 129))
    sheet.shape(INK, (40, 135), (156, 135), (190, 128), (174, 156), (50, 156))
    for x in range(64, 152, 10):
        sheet.oval(GOLD, x, 144, 1.8)
        sheet.box("#52738a", x, 126, 5, 5)
    for x, y in ((206, 52), (224, 42), (240, 58)):
        sheet.line(PAPER, 0.9, *arc(x - 4, y, 4, 3, 220, 360), *arc(x + 4, y, 4, 3, 180, 320))
    return sheet


def bicycle(chance: Random) -> Canvas:
    sheet = Canvas("#f8ecd2", "#f3dfba")
    sheet.box("#d6a485", 0, 92, 300, 68)
    for row, y in enumerate(range(92, 160, 8)):
        for x in range(-(row % 2) * 11, 300, 22):
            sheet.box(chance.choice(("#cf9878", "#dbae90", "#d29f7f")), x, y, 21, 7)
    sheet.box("#d9cbb0", 0, 160, 300, 40)
    sheet.shape(
        "#7b6650", (238, 172), (243, 70), (222, 30), (230, 28), (250, 60), (266, 24), (273, 28), (257, 72), (261, 172)
    )
    for _ in range(260):
        x = chance.randint(90, 305)
        colour = chance.choice(("#dba441", "#c9812f", "#e8bf62", "#a9a04e"))
        sheet.oval(colour, x, chance.uniform(-4, (x - 80) / 3.6), 7, 4, chance.randint(0, 180))
    for _ in range(22):
        sheet.oval("#d29a3f", chance.uniform(5, 295), chance.uniform(166, 197), 3.4, 1.4, chance.randint(-30, 30))
    sheet.oval("#00000018", 122, 179, 76, 4)
    for x in (78, 166):
        for spoke in arc(x, 150, 27, 27)[::4]:
            sheet.line("#6d625a", 0.3, (x, 150), spoke)
        sheet.line(INK, 2.6, *arc(x, 150, 28, 28, 0, 365))
    sheet.line("#2f5d46", 2.6, (103, 108), (78, 150), (115, 152), (103, 108), (154, 108), (156, 116), (115, 152))
    sheet.line("#2f5d46", 2.6, (166, 150), (151, 96), (138, 94))
    sheet.line(INK, 2, (103, 108), (101, 101))
    sheet.oval(WOOD, 101, 100, 10, 3)
    sheet.oval(INK, 115, 152, 6)
    sheet.line(INK, 0.8, *arc(96, 152, 19, 15, 0, 180))
    sheet.box("#3f6b4f", 58, 114, 30, 23)
    sheet.shape("#2f5d46", (58, 114), (88, 114), (88, 122), (73, 127), (58, 122))
    sheet.oval(GOLD, 73, 125, 1.5)
    return sheet


def snow(chance: Random) -> Canvas:
    sheet = Canvas("#26334d", "#64738f")
    for x, y, width in ((-6, 70, 62), (246, 66, 62), (52, 88, 54), (196, 84, 54), (102, 104, 48), (150, 100, 48)):
        _house(sheet, x, y, width, chance.choice(("#4a4654", "#554d58", "#413f4e")), "#e9edf3", GOLD)
    sheet.hills("#e3e8f0", 166, 2, 1)
    sheet.oval("#f4c66a38", 150, 180, 70, 10)
    sheet.line("#b9c3d4", 1, (0, 194), (60, 186), (128, 183))
    sheet.box(WOOD, 122, 168, 36, 7)
    sheet.oval("#c9705a", 140, 166, 16, 6)
    sheet.line(INK, 1.4, (158, 173), (176, 177), (174, 161))
    for x in (136, 176):
        sheet.line(INK, 1.4, *arc(x, 177, 7, 7, 0, 365))
    for x, y in ((166, 170), (112, 182)):
        sheet.shape("#22252f", (x - 5, y), (x - 2, y - 18), (x + 4, y - 18), (x + 4, y))
        sheet.oval("#22252f", x + 2, y - 21, 3.4)
    sheet.line("#22252f", 0.8, (116, 168), (134, 148))
    sheet.shape("#e2a23c", *arc(135, 151, 17, 9, 180, 360))
    for _ in range(240):
        sheet.oval("#ffffffc0", chance.uniform(0, 300), chance.uniform(0, 200), chance.uniform(0.3, 1.1))
    return sheet


def lamp(chance: Random) -> Canvas:
    sheet = Canvas("#6a5548", "#8d6f55")
    sheet.box("#4c3b30", 208, 18, 70, 82)
    for x, y in ((212, 22), (245, 22), (212, 61), (245, 61)):
        sheet.box("#2e3d5a", x, y, 29, 35)
    sheet.oval(PAPER, 260, 37, 7)
    sheet.oval("#2e3d5a", 256, 35, 6.5)
    sheet.box("#a87447", 0, 138, 300, 62)
    for radius in (96, 72, 50):
        sheet.oval("#ffdf9620", 150, 92, radius)
    sheet.oval("#ffdf9666", 150, 166, 122, 25)
    sheet.box("#c79a45", 148, 84, 4, 62)
    sheet.oval("#b38636", 150, 147, 17, 4.5)
    sheet.oval("#fff3c9", 150, 85, 8)
    sheet.shape("#3f6b4f", *arc(150, 84, 36, 26, 180, 360))
    for x, cover in ((88, "#41607a"), (212, EMBER)):
        sheet.shape(cover, (x - 36, 154), (x + 36, 154), (x + 44, 183), (x - 44, 183))
        for side in (-1, 1):
            sheet.shape(PAPER, (x, 154), (x + side * 33, 151), (x + side * 41, 179), (x, 181))
            for y in range(158, 176, 4):
                sheet.line("#b5a893", 0.5, (x + side * 5, y + 1), (x + side * chance.uniform(20, 31), y))
        sheet.line("#b5a893", 0.6, (x, 154), (x, 181))
    sheet.line(GOLD, 2, (140, 182), (160, 170))
    return sheet


def jasmine(chance: Random) -> Canvas:
    sheet = Canvas("#cfe0dc", "#fbefd6")
    sheet.oval("#f7d58f", 252, 38, 20)
    for x in range(6, 300, 18):
        sheet.box("#fffaf0", x, 96, 3, 72)
    sheet.box("#fffaf0", 0, 92, 300, 5)
    sheet.box("#d8c3a0", 0, 166, 300, 34)
    for x, size, glaze in ((58, 0.75, "#c2774f"), (140, 1.15, "#4d7088"), (220, 0.7, "#c2774f")):
        rim, crown = 178 - 38 * size, 178 - 80 * size
        for lean in (-22, 0, 22):
            sheet.line(WOOD, 1.2, (x, rim), (x + lean * size, crown))
        for count in (130, 15):
            for _ in range(count):
                reach = 40 * size * chance.random() ** 0.5
                u, v = chance.choice(arc(x, crown, reach, reach * 0.85))
                if count > 15:
                    sheet.oval(chance.choice(GREENS), u, v, 6 * size, 3 * size, chance.randint(0, 180))
                else:
                    _blossom(sheet, u, v)
        sheet.shape(glaze, (x - 24 * size, rim), (x + 24 * size, rim), (x + 16 * size, 178), (x - 16 * size, 178))
        sheet.box(glaze, x - 27 * size, rim - 1, 54 * size, 6 * size)
    for x in (256, 278):
        sheet.shape("#fffdf7", *arc(x, 176, 8, 11, 0, 180))
        sheet.oval("#c9b268", x, 176, 7.6, 1.8)
    return sheet


def _house(sheet: Canvas, x: float, y: float, width: int, wall: str, roof: str, window: str) -> None:
    sheet.box(wall, x, y, width, 170 - y)
    sheet.shape(roof, (x - 4, y + 1), (x + 5, y - 11), (x + width - 5, y - 11), (x + width + 4, y + 1))
    for down in range(9, int(132 - y), 24):
        for across in range(8, width - 10, 16):
            sheet.box(window, x + across, y + down, 6, 9)


def _ripples(sheet: Canvas, chance: Random, colour: str, top: int) -> None:
    for _ in range(40):
        sheet.oval(colour, chance.uniform(0, 300), chance.uniform(top, 198), chance.uniform(4, 14), 0.4)


def _blossom(sheet: Canvas, x: float, y: float) -> None:
    for petal in arc(x, y, 2.2, 2.2)[:-1:15]:
        sheet.oval("#fffdf7", *petal, 1.7)
    sheet.oval(GOLD, x, y, 0.9)
