from django.urls import path

from core.api import accounts, caregivers, consents, subjects

ORGANISATION = "organisations/<uuid:organisation_id>"
SUBJECT = "subjects/<uuid:elder_id>"

urlpatterns = [
    path("me", accounts.MeView.as_view(), name="me"),
    path("tokens", accounts.TokensView.as_view(), name="tokens"),
    path("tokens/<uuid:token_id>", accounts.TokenView.as_view(), name="token"),
    path("organisations", accounts.OrganisationsView.as_view(), name="organisations"),
    path(ORGANISATION, accounts.OrganisationView.as_view(), name="organisation"),
    path(f"{ORGANISATION}/subjects", subjects.EnrolView.as_view(), name="enrol"),
    path(f"{ORGANISATION}/invitations", caregivers.OrganisationInvitationsView.as_view(), name="invite-family"),
    path("subjects", subjects.SubjectsView.as_view(), name="subjects"),
    path(SUBJECT, subjects.SubjectView.as_view(), name="subject"),
    path(f"{SUBJECT}/export", subjects.ExportView.as_view(), name="export"),
    path(f"{SUBJECT}/archive", subjects.ArchiveView.as_view(), name="archive"),
    path(f"{SUBJECT}/presence", subjects.PresenceView.as_view(), name="presence"),
    path(f"{SUBJECT}/visits", subjects.VisitsView.as_view(), name="visits"),
    path(f"{SUBJECT}/words", subjects.WordsView.as_view(), name="words"),
    path(f"{SUBJECT}/recordings", subjects.RecordingsView.as_view(), name="recordings"),
    path(f"{SUBJECT}/audit-events", subjects.AuditEventsView.as_view(), name="audit-events"),
    path(f"{SUBJECT}/consents", consents.ConsentsView.as_view(), name="consents"),
    path(f"{SUBJECT}/consents/<slug:kind>", consents.ConsentView.as_view(), name="consent"),
    path(f"{SUBJECT}/caregivers", caregivers.CaregiversView.as_view(), name="caregivers"),
    path(f"{SUBJECT}/caregivers/<uuid:access_id>", caregivers.CaregiverView.as_view(), name="caregiver"),
    path(f"{SUBJECT}/invitations", caregivers.SubjectInvitationsView.as_view(), name="invite-caregiver"),
    path("invitations/accept", caregivers.AcceptInvitationView.as_view(), name="accept-invitation"),
]
