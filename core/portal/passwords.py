"""Changing a password, and resetting a forgotten one."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth import views as auth_views
from django.contrib.auth.forms import SetPasswordForm
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from core.models import User
from core.people import second_factor, signin
from core.people.throttle import Limit, client_address
from core.portal.account_forms import ChangePasswordForm, NewPasswordForm, ResetRequestForm
from core.portal.pages import public_address
from core.portal.refusals import posted, shown_on

RESETS_PER_ADDRESS = Limit("reset.address", 10, timedelta(hours=1))
RESETS_PER_ACCOUNT = Limit("reset.account", 3, timedelta(hours=1))
CHANGED = _("Your password has been changed.")


class ChangeView(SuccessMessageMixin[Any], auth_views.PasswordChangeView):
    template_name = "portal/accounts/password_change.html"
    form_class = ChangePasswordForm
    success_url = reverse_lazy("account")
    success_message = CHANGED


class ResetView(SuccessMessageMixin[Any], auth_views.PasswordResetConfirmView):
    template_name = "portal/accounts/reset_confirm.html"
    form_class = NewPasswordForm
    success_url = reverse_lazy("home")
    success_message = CHANGED

    def form_valid(self, form: "SetPasswordForm[User]") -> HttpResponse:
        signin.PER_ACCOUNT.forgive(form.user.email)
        # Her mailbox must not stand in for her second factor.
        self.post_reset_login = not second_factor.is_on(form.user)
        return super().form_valid(form)


change = never_cache(ChangeView.as_view())
reset = ResetView.as_view()


@never_cache
def ask_for_reset(request: HttpRequest) -> HttpResponse:
    """The answer is the same whether or not the address has an account."""
    form = ResetRequestForm(posted(request))
    if form.is_valid():
        with shown_on(form):
            RESETS_PER_ADDRESS.spend(client_address(request))
            RESETS_PER_ACCOUNT.spend(form.cleaned_data["email"])
            form.save(
                request=request,
                subject_template_name="portal/accounts/reset_subject.txt",
                email_template_name="portal/accounts/reset_letter.txt",
                extra_email_context={"site": public_address(request)},
            )
            return redirect("password_reset_done")
    return render(request, "portal/accounts/reset.html", {"form": form, "sends_mail": settings.EMAIL_CONFIGURED})


def reset_asked(request: HttpRequest) -> HttpResponse:
    return render(request, "portal/accounts/reset_done.html", {"sends_mail": settings.EMAIL_CONFIGURED})
