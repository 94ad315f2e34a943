import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import core.clock


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("core", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Contact",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("name", models.CharField(max_length=40, verbose_name="name")),
                (
                    "relation",
                    models.CharField(
                        choices=[
                            ("daughter", "Daughter"),
                            ("son", "Son"),
                            ("spouse", "Husband or wife"),
                            ("in_law", "Son-in-law or daughter-in-law"),
                            ("grandchild", "Grandchild"),
                            ("relative", "Another relative"),
                            ("carer", "Carer or nurse"),
                            ("neighbour", "Neighbour or friend"),
                            ("official", "Social worker or manager"),
                            ("other", "Someone else"),
                        ],
                        default="other",
                        max_length=20,
                    ),
                ),
                (
                    "language",
                    models.CharField(
                        choices=[("zh-hans", "简体中文"), ("zh-hant", "繁體中文"), ("en", "English")],
                        default="zh-hans",
                        max_length=10,
                    ),
                ),
                ("position", models.PositiveIntegerField(default=0)),
                ("for_emergencies", models.BooleanField(default=True)),
                ("for_safeguarding", models.BooleanField(default=False)),
                (
                    "elder",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="contacts", to="core.elder"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["position", "created_at"],
            },
        ),
        migrations.CreateModel(
            name="Channel",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                (
                    "means",
                    models.CharField(
                        choices=[
                            ("wecom", "WeCom group"),
                            ("dingtalk", "DingTalk group"),
                            ("feishu", "Feishu group"),
                            ("line", "LINE"),
                            ("sms", "Text message"),
                            ("twilio", "Text message, from my own Twilio account"),
                            ("email", "Email"),
                            ("webhook", "Webhook"),
                        ],
                        max_length=20,
                    ),
                ),
                ("label", models.CharField(blank=True, max_length=254)),
                ("details", models.TextField(editable=False)),
                ("delivered_at", models.DateTimeField(null=True)),
                (
                    "failure",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("unreachable", "It could not be reached."),
                            ("refused", "It refused the message. Check the details that you entered."),
                            ("private", "The address is on a private network, which this server may not reach."),
                            (
                                "no_service",
                                "This server is not set up to send this kind of message. Ask whoever runs it.",
                            ),
                            ("unreadable", "The saved details can no longer be read. Remove this and add it again."),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "contact",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="channels", to="notifications.contact"
                    ),
                ),
            ],
            options={
                "ordering": ["created_at"],
            },
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("erased_elder", models.UUIDField(editable=False, null=True)),
                ("was_delivered", models.BooleanField(default=False)),
                ("event", models.CharField(max_length=40)),
                ("urgent", models.BooleanField(default=False)),
                ("confidential", models.BooleanField(default=False)),
                ("quote", models.TextField(blank=True)),
                ("acknowledged_at", models.DateTimeField(null=True)),
                ("acknowledged_by", models.CharField(blank=True, max_length=254)),
                (
                    "elder",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="notices", to="core.elder"
                    ),
                ),
                ("readers", models.ManyToManyField(related_name="+", to=settings.AUTH_USER_MODEL)),
                (
                    "span",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="core.span"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("recipient", models.CharField(max_length=40)),
                ("language", models.CharField(max_length=10)),
                (
                    "means",
                    models.CharField(
                        choices=[
                            ("wecom", "WeCom group"),
                            ("dingtalk", "DingTalk group"),
                            ("feishu", "Feishu group"),
                            ("line", "LINE"),
                            ("sms", "Text message"),
                            ("twilio", "Text message, from my own Twilio account"),
                            ("email", "Email"),
                            ("webhook", "Webhook"),
                        ],
                        max_length=20,
                    ),
                ),
                ("details", models.TextField(editable=False)),
                ("title", models.CharField(max_length=200)),
                ("body", models.TextField()),
                ("step", models.PositiveSmallIntegerField(default=0)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting to be sent"),
                            ("delivered", "Delivered"),
                            ("failed", "Not delivered"),
                            ("cancelled", "No longer needed"),
                        ],
                        default="waiting",
                        max_length=20,
                    ),
                ),
                ("due_at", models.DateTimeField()),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("delivered_at", models.DateTimeField(null=True)),
                (
                    "failure",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("unreachable", "It could not be reached."),
                            ("refused", "It refused the message. Check the details that you entered."),
                            ("private", "The address is on a private network, which this server may not reach."),
                            (
                                "no_service",
                                "This server is not set up to send this kind of message. Ask whoever runs it.",
                            ),
                            ("unreadable", "The saved details can no longer be read. Remove this and add it again."),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "channel",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="deliveries",
                        to="notifications.channel",
                    ),
                ),
                (
                    "notice",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="notifications.notice",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "deliveries",
                "ordering": ["step", "created_at"],
            },
        ),
        migrations.AddConstraint(
            model_name="contact",
            constraint=models.CheckConstraint(
                condition=models.Q(("for_emergencies", True), ("for_safeguarding", True), _connector="OR"),
                name="contact_is_told_something",
            ),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(condition=models.Q(("state", "waiting")), fields=["due_at"], name="waiting_deliveries"),
        ),
    ]
