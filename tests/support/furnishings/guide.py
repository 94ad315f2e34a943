import io

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from companion.guide import family, listed
from core.access import Purpose, access_elder

PAGES = {
    "boundaries": (Purpose.VIEW,),
    "questions": (Purpose.VIEW,),
}
API_PURPOSES = {
    "add_boundary": Purpose.EDIT,
    "remove_boundary": Purpose.EDIT,
    "send_family_question": Purpose.VIEW,
    "withdraw_family_question": Purpose.EDIT,
}


def picture():
    content = io.BytesIO()
    Image.new("RGB", (64, 48), "tan").save(content, "PNG")
    return SimpleUploadedFile("old.png", content.getvalue(), "image/png")


def furnish(elder, daughter):
    scope = access_elder(daughter, elder.pk, Purpose.EDIT)
    return {
        "boundary_id": listed.add(scope, "topic", "搬家").pk,
        "question_id": family.send(scope, "小芳", "这是在哪儿拍的？", picture()).pk,
    }
