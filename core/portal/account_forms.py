"""Forms for making an account and getting into it."""

from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy
from django_stubs_ext import StrOrPromise

from core.models import Organisation
from core.models.accounts import plain_email

CODE_HELP = _("Six digits from your authenticator app, or one of your recovery codes.")
PASSWORD_HELP = _("At least 8 characters, and not only digits.")
# Django 5.2 has no Simplified Chinese for its commonest refusal. Marking it here puts it in our catalogues.
ngettext_lazy(
    "This password is too short. It must contain at least %d character.",
    "This password is too short. It must contain at least %d characters.",
)


class TypedEmailField(forms.EmailField):
    """A browser's own check would turn away what a Chinese keyboard makes of @ and the full stop."""

    def __init__(self, autocomplete: str = "email") -> None:
        attrs = {"inputmode": "email", "autocomplete": autocomplete, "autocapitalize": "none", "spellcheck": "false"}
        super().__init__(label=_("Email address"), max_length=254, widget=forms.TextInput(attrs))

    def to_python(self, value: Any) -> str:
        return plain_email(value or "")


class AccountForm(forms.Form):
    name = forms.CharField(
        label=_("Your name"),
        help_text=_("As your family knows you."),
        max_length=60,
        widget=forms.TextInput({"autocomplete": "name"}),
    )
    email = TypedEmailField("username")
    password = forms.CharField(
        label=_("Password"),
        help_text=PASSWORD_HELP,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


def kind_field() -> forms.ChoiceField:
    return forms.ChoiceField(
        label=_("Who is it for?"),
        choices=Organisation.Kind.choices,
        initial=Organisation.Kind.HOUSEHOLD,
        widget=forms.RadioSelect,
    )


class SignUpForm(AccountForm):
    kind = kind_field()
    organisation_name = forms.CharField(label=_("Name of the household or care home"), max_length=100, required=False)


class OrganisationForm(forms.Form):
    kind = kind_field()
    name = forms.CharField(label=_("Name of the household or care home"), max_length=100)


def code_field(help_text: StrOrPromise = "") -> forms.CharField:
    attrs = {"autocomplete": "one-time-code", "autocapitalize": "none", "class": "code-input"}
    return forms.CharField(
        label=_("Verification code"), help_text=help_text, max_length=20, widget=forms.TextInput(attrs)
    )


class AskingForCode(auth_forms.AuthenticationForm):
    """The field appears only once the password was right. The backend reads it from the request."""

    def clean(self) -> dict[str, Any]:
        try:
            return super().clean()
        except forms.ValidationError as refusal:
            if refusal.code == "second_factor":
                self.fields["code"] = code_field(CODE_HELP)
                self.fields["code"].widget.attrs["autofocus"] = True
                self.fields["username"].widget.attrs.pop("autofocus", None)
                self.fields["password"].widget.render_value = True
            raise


class SignInForm(AskingForCode):
    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": _("That email and password do not match. Please try again."),
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"] = TypedEmailField("username")
        self.fields["password"].label = _("Password")


class ResetRequestForm(auth_forms.PasswordResetForm):
    email = TypedEmailField()


class NewPasswordForm(auth_forms.SetPasswordForm):  # type: ignore[type-arg]  # Generic only in the stubs.
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        first, again = self.fields["new_password1"], self.fields["new_password2"]
        first.label, first.help_text = _("New password"), PASSWORD_HELP
        again.label, again.help_text = _("New password, once more"), ""


class ChangePasswordForm(NewPasswordForm, auth_forms.PasswordChangeForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["old_password"].label = _("Current password")
