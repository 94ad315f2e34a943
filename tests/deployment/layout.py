"""The deployed layout as plain processes on loopback: PostgreSQL, MinIO, Caddy, and Weilu's parts."""

import http.client
import os
import secrets
import shutil
import socket
import ssl
import subprocess
import tempfile
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import psycopg

from config.embedded.account import service_account, unprivileged
from config.embedded.programs import client_program
from core.media.bucket import Bucket
from providers.machine import programs
from providers.machine.folders import cache_dir
from tests.launcher.installation import CHECKOUT, Installation, eventually

LOOPBACK = "127.0.0.1"
STORE_USER = "layout-check"
DEPLOY = CHECKOUT / "deploy"
# Not the embedded one's version, so that a backup has to fetch programs that fit.
POSTGRES_MAJOR = 16
CADDYFILE = """
{{
	admin off
	auto_https off
	ocsp_stapling off
	persist_config off
	default_bind {host}
	default_sni {host}
	servers {{
		protocols h1 h2
	}}
}}
https://{host}:{port} {{
	tls {folder}/certificate.pem {folder}/key.pem
	import {deploy}/upstreams.caddy {upstreams}
}}
"""


def tool(name):
    prefix = cache_dir() / "programs" / "deployment-check"
    return (
        programs.require(prefix, ("caddy", "minio-server", "docker-compose"), "Caddy, MinIO and Compose") / "bin" / name
    )


def bare_environment(folder, **more):
    return {"PATH": os.defpath, "HOME": str(folder), **more}


def free_port():
    with socket.create_server((LOOPBACK, 0)) as probe:
        return probe.getsockname()[1]


def status(port, path="/healthz"):
    with suppress(OSError), closing(http.client.HTTPConnection(LOOPBACK, port, timeout=30)) as connection:
        connection.request("GET", path)
        return connection.getresponse().status
    return None


@contextmanager
def running(command, log, **options):
    with log.open("wb") as output, subprocess.Popen(command, stdout=output, stderr=output, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


class Layout(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.port, self.password = folder, free_port(), secrets.token_hex(16)
        self.address = f"https://{LOOPBACK}:{self.port}"
        self.web_ports = [free_port(), free_port()]

    def start_services(self):
        self._start_postgres()
        self._start_minio()
        self._start_caddy()
        self.settings = {
            "DATABASE_URL": self.new_database("weilu"),
            "REDIS_URL": os.environ["REDIS_URL"].removesuffix("/0") + "/7",
            "SECRET_KEY": secrets.token_hex(32),
            "WEILU_PUBLIC_URL": self.address,
            "WEILU_S3_BUCKET": self.new_bucket("weilu"),
            "WEILU_S3_PREFIX": "live",
            "WEILU_S3_ENDPOINT": self.store["endpoint_url"],
            "WEILU_S3_ACCESS_KEY": STORE_USER,
            "WEILU_S3_SECRET_KEY": self.password,
            "WEILU_ALERT_PRIVATE_NETWORKS": LOOPBACK,
            "no_proxy": LOOPBACK,
        }

    def start(self, *arguments, **settings):
        """As on a machine of its own: with a state folder that nothing else has used."""
        logs = Path(tempfile.mkdtemp(prefix=f"{arguments[0]}-", dir=self.folder))
        machine = Installation(logs / "home", logs)
        self.callback(machine.close)
        return machine.start(*arguments, **self.settings | settings)

    def run(self, *arguments, **settings):
        return self.start(*arguments, **settings).finish()

    def start_web(self, port, *options):
        web = self.start("web", "--port", str(port), *options)
        eventually(lambda: web.process.poll() is not None or status(port) == 200)
        assert web.process.poll() is None, web.stderr
        return web

    def new_database(self, name):
        with psycopg.connect(f"{self.server}/postgres", autocommit=True) as session:
            session.execute(f"CREATE DATABASE {name} OWNER weilu")
        return f"{self.server.replace('//postgres:', '//weilu:')}/{name}"

    def new_bucket(self, name):
        Bucket(bucket_name=name, **self.store).bucket.create()
        return name

    def connect(self):
        return closing(http.client.HTTPSConnection(LOOPBACK, self.port, timeout=120, context=self.trust))

    def _start_postgres(self):
        server, port = client_program("postgres", POSTGRES_MAJOR), free_port()
        data = Path(tempfile.mkdtemp(prefix="weilu-postgres-"))
        self.callback(shutil.rmtree, data)
        if account := service_account():
            account.take(data)
        initdb = [server.with_name("initdb"), "-D", data, "-U", "postgres", "-E", "UTF8", "--no-sync", "--auth=trust"]
        subprocess.run(initdb, check=True, capture_output=True, cwd=data, **unprivileged())
        (data / "pg_hba.conf").write_text(f"host all all {LOOPBACK}/32 scram-sha-256\n")
        roles = f"ALTER ROLE postgres PASSWORD '{self.password}'\nCREATE ROLE weilu LOGIN PASSWORD '{self.password}'\n"
        alone = [server, "--single", "-D", data, "postgres"]
        subprocess.run(alone, input=roles.encode(), check=True, capture_output=True, cwd=data, **unprivileged())
        command = [server, "-D", data, "-h", LOOPBACK, "-p", str(port), "-k", "", "-F"]
        self.enter_context(running(command, self.folder / "postgres.log", cwd=data, **unprivileged()))
        eventually(lambda: "ready to accept" in (self.folder / "postgres.log").read_text())
        self.server = f"postgresql://postgres:{self.password}@{LOOPBACK}:{port}"

    def _start_minio(self):
        port = free_port()
        quiet = dict.fromkeys(("MINIO_UPDATE", "MINIO_BROWSER", "MINIO_CALLHOME_ENABLE"), "off")
        environment = bare_environment(
            self.folder, MINIO_ROOT_USER=STORE_USER, MINIO_ROOT_PASSWORD=self.password, **quiet
        )
        command = [tool("minio"), "server", "--address", f"{LOOPBACK}:{port}", self.folder / "objects"]
        self.minio = self.enter_context(running(command, self.folder / "minio.log", env=environment))
        eventually(lambda: status(port, "/minio/health/cluster") == 200)
        self.store_port = port
        self.store = {
            "endpoint_url": f"http://{LOOPBACK}:{port}",
            "access_key": STORE_USER,
            "secret_key": self.password,
            "region_name": "us-east-1",
            "addressing_style": "path",
        }

    def _start_caddy(self):
        names = ["-subj", "/CN=weilu", "-addext", f"subjectAltName=IP:{LOOPBACK}"]
        files = ["-nodes", "-keyout", "key.pem", "-out", "certificate.pem"]
        subprocess.run(["openssl", "req", "-x509", *names, *files], cwd=self.folder, check=True, capture_output=True)
        self.trust = ssl.create_default_context(cafile=self.folder / "certificate.pem")
        upstreams = " ".join(f"{LOOPBACK}:{port}" for port in self.web_ports)
        terms = {"host": LOOPBACK, "port": self.port, "folder": self.folder, "deploy": DEPLOY, "upstreams": upstreams}
        (self.folder / "Caddyfile").write_text(CADDYFILE.format(**terms))
        command = [tool("caddy"), "run", "--config", self.folder / "Caddyfile"]
        self.enter_context(running(command, self.folder / "caddy.log", env=bare_environment(self.folder)))
