from django.urls import path

from devices.api import devices, direct

urlpatterns = [
    path("subjects/<uuid:elder_id>/devices", devices.DevicesView.as_view(), name="devices"),
    path("subjects/<uuid:elder_id>/devices/<uuid:device_id>", devices.DeviceView.as_view(), name="device"),
    path("device/conversations", direct.ConversationsView.as_view(), name="device-conversations"),
    path("device/conversations/<uuid:conversation_id>/subtitles", direct.SubtitlesView.as_view(), name="subtitles"),
    path("device/conversations/<uuid:conversation_id>/hints/<int:revision>", direct.HintView.as_view(), name="hint"),
    path("device/conversations/<uuid:conversation_id>/close", direct.CloseView.as_view(), name="device-close"),
]
