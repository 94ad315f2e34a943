from django.urls import URLPattern, path

from stories.album import api, views

elder_patterns = [
    path("photos/", views.album, name="album"),
    path("photos/add/", views.add, name="add_photos"),
    path("photos/deleted/", views.deleted, name="deleted_photos"),
    path("photos/<uuid:photo_id>/", views.photo, name="photo"),
    path("photos/<uuid:photo_id>/image.jpg", views.image, name="photo_image"),
    path("photos/<uuid:photo_id>/delete/", views.delete, name="delete_photo"),
    path("photos/<uuid:photo_id>/restore/", views.restore, name="restore_photo"),
]
urlpatterns: list[URLPattern] = []
api_patterns = [
    path("subjects/<uuid:elder_id>/photos", api.PhotosView.as_view(), name="photos"),
    path("subjects/<uuid:elder_id>/deleted-photos", api.DeletedPhotosView.as_view(), name="deleted-photos"),
    path("photos/<uuid:photo_id>", api.PhotoView.as_view(), name="photo"),
    path("photos/<uuid:photo_id>/image", api.ImageView.as_view(), name="photo-image"),
    path("photos/<uuid:photo_id>/restore", api.RestoreView.as_view(), name="restore-photo"),
]
