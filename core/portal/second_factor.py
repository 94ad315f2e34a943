"""Turning two-factor sign-in on and off."""

from base64 import b32encode
from textwrap import wrap

import segno
from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.debug import sensitive_post_parameters

from core.models import User
from core.people import second_factor, signin
from core.portal.account_forms import CODE_HELP, code_field
from core.portal.pages import FORM, SignedInRequest, private
from core.portal.refusals import posted, shown_on

TEMPLATE = "portal/accounts/second_factor.html"


class OnForm(forms.Form):
    code = code_field()
    password = forms.CharField(
        label=gettext_lazy("Current password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )


class OffForm(OnForm):
    code = code_field(CODE_HELP)


@sensitive_post_parameters()
@private(FORM)
def manage(request: SignedInRequest) -> HttpResponse:
    return _turning_off(request) if second_factor.is_on(request.user) else _turning_on(request)


def _turning_on(request: SignedInRequest) -> HttpResponse:
    form = OnForm(posted(request))
    if form.is_valid():
        with shown_on(form):
            _check_password(request.user, form.cleaned_data["password"])
            codes = second_factor.turn_on(request.user, form.cleaned_data["code"])
            signin.PER_ACCOUNT.forgive(request.user.email)
            return render(request, TEMPLATE, {"recovery_codes": codes})
    app = second_factor.pending(request.user)
    picture = segno.make(app.config_url).svg_data_uri(scale=4, light="#fff")
    key = " ".join(wrap(b32encode(app.bin_key).decode(), 4))
    return render(request, TEMPLATE, {"form": form, "picture": picture, "key": key})


def _turning_off(request: SignedInRequest) -> HttpResponse:
    form = OffForm(posted(request))
    if form.is_valid():
        with shown_on(form, "code"):
            _check_password(request.user, form.cleaned_data["password"])
            if not second_factor.accepts(request.user, form.cleaned_data["code"]):
                raise second_factor.wrong_code()
            second_factor.turn_off(request.user)
            signin.PER_ACCOUNT.forgive(request.user.email)
            messages.success(request, _("Two-step sign-in is off."))
            return redirect("account")
    return render(request, TEMPLATE, {"form": form})


def _check_password(user: User, password: str) -> None:
    signin.PER_ACCOUNT.spend(user.email)
    if not user.check_password(password):
        raise forms.ValidationError({"password": _("That is not your password.")})
