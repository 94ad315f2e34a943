"""Signing up and in, and one's own account."""

from datetime import timedelta

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth_views
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from core.errors import Forbidden
from core.people import accounts, second_factor
from core.people.throttle import Limit, client_address
from core.portal.account_forms import OrganisationForm, SignInForm, SignUpForm
from core.portal.pages import FORM, SignedInRequest, private
from core.portal.refusals import posted, shown_on

SIGNUPS = Limit("signup.address", 10, timedelta(hours=1))

signin = auth_views.LoginView.as_view(
    template_name="portal/accounts/signin.html", authentication_form=SignInForm, redirect_authenticated_user=True
)
signout = auth_views.LogoutView.as_view()


@never_cache
@sensitive_post_parameters()
def signup(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        return redirect("home")
    if not accounts.signup_is_open():
        return render(request, "portal/accounts/signup_closed.html", status=403 if request.method == "POST" else 200)
    form = SignUpForm(posted(request))
    if form.is_valid():
        with shown_on(form):
            SIGNUPS.spend(client_address(request))
            login(request, accounts.sign_up(**form.cleaned_data))
            return redirect("home")
    return render(request, "portal/accounts/signup.html", {"form": form})


@private(FORM)
def account(request: SignedInRequest) -> HttpResponse:
    user = request.user
    if request.method == "POST":
        user.wants_weekly_letter, user.language = request.POST.get("letter") == "on", get_language() or ""
        user.save(update_fields=["wants_weekly_letter", "language"])
        messages.success(request, _("Saved."))
        return redirect("account")
    context = {
        "memberships": accounts.memberships(user),
        "signup_is_open": accounts.signup_is_open(),
        "two_step": second_factor.is_on(user),
        "sends_mail": settings.EMAIL_CONFIGURED,
    }
    return render(request, "portal/accounts/account.html", context)


@private(FORM)
def new_organisation(request: SignedInRequest) -> HttpResponse:
    if not accounts.signup_is_open():
        raise Forbidden
    form = OrganisationForm(posted(request))
    if form.is_valid():
        with shown_on(form):
            organisation = accounts.create_organisation(request.user, **form.cleaned_data)
            messages.success(request, _("%(name)s is ready.") % {"name": organisation.name})
            return redirect("home")
    return render(request, "portal/accounts/new_organisation.html", {"form": form})
