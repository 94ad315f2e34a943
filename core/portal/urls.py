from django.urls import path
from django.views.i18n import set_language

from core.portal import (
    accounts,
    consents,
    elders,
    history,
    passwords,
    people,
    personal_data,
    presence,
    second_factor,
    visits,
    voice,
)

urlpatterns = [
    path("signup/", accounts.signup, name="signup"),
    path("signin/", accounts.signin, name="signin"),
    path("signout/", accounts.signout, name="signout"),
    path("language/", set_language, name="set_language"),
    path("account/", accounts.account, name="account"),
    path("account/password/", passwords.change, name="password_change"),
    path("account/two-step/", second_factor.manage, name="second_factor"),
    path("reset/", passwords.ask_for_reset, name="password_reset"),
    path("reset/asked/", passwords.reset_asked, name="password_reset_done"),
    path("reset/<uidb64>/<token>/", passwords.reset, name="password_reset_confirm"),
    path("invitations/<token>/", people.invitation, name="invitation"),
    path("organisations/new/", accounts.new_organisation, name="new_organisation"),
    path("organisations/<uuid:organisation_id>/enrol/", elders.enrol, name="enrol"),
    path("organisations/<uuid:organisation_id>/invite/", people.invite_family, name="invite_family"),
    path("organisations/<uuid:organisation_id>/import/", personal_data.bring_archive, name="bring_archive"),
    path("organisations/<uuid:organisation_id>/erase/", personal_data.erase_organisation, name="erase_organisation"),
]

elder_patterns = [
    path("more/", elders.more, name="more"),
    path("settings/", elders.settings, name="settings"),
    path("calls/", elders.call_settings, name="call_settings"),
    path("voice/<uuid:turn_id>/", voice.play, name="voice"),
    path("consents/", consents.record, name="consents"),
    path("consents/withdraw/", consents.withdraw, name="withdraw_consent"),
    path("people/", people.people, name="people"),
    path("people/invite/", people.invite_relative, name="invite_relative"),
    path("people/<uuid:access_id>/remove/", people.remove, name="remove_person"),
    path("people/links/<uuid:invitation_id>/cancel/", people.withdraw_invitation, name="withdraw_invitation"),
    path("presence/", presence.presence, name="presence"),
    path("memorial/", presence.memorial, name="memorial"),
    path("visits/", visits.visits, name="visits"),
    path("history/", history.history, name="history"),
    path("data/", personal_data.choices, name="data"),
    path("data/download/", personal_data.download, name="download"),
    path("data/erase/", personal_data.erase_words, name="erase_words"),
    path("data/erase-voice/", personal_data.erase_recordings, name="erase_recordings"),
    path("data/remove/", personal_data.erase_elder, name="erase_elder"),
]
