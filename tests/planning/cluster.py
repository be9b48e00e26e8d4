"""A real etcd, API server and scheduler on loopback, without kubelets."""

import json
import secrets
import ssl
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPSConnection

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.support import free_port, tool


class Refused(Exception):
    pass


class Cluster:
    def __init__(self, port, token, certificate):
        context = ssl.create_default_context(cafile=certificate)
        self.connection = HTTPSConnection("127.0.0.1", port, context=context, timeout=60)
        self.headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def call(self, method, path, body=None):
        self.connection.request(method, path, body and json.dumps(body), self.headers)
        reply = self.connection.getresponse()
        text = reply.read().decode()
        if reply.status >= 300:
            raise Refused(text)
        return json.loads(text) if text.startswith("{") else text

    def create(self, path, body):
        return self.call("POST", path, body)

    def pods(self, namespace):
        return self.call("GET", f"/api/v1/namespaces/{namespace}/pods")["items"]

    def settled(self, namespace):
        """The pods, once the scheduler has bound each or found it unschedulable."""

        def judged():
            pods = self.pods(namespace)
            return all(pod["status"].get("conditions") for pod in pods) and pods

        return wait_for(judged)


def wait_for(answer, seconds=120):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError, Refused):
            if found := answer():
                return found
        time.sleep(0.1)
    raise TimeoutError(f"{answer.__name__} did not come true")


@contextmanager
def start(folder):
    programs = {name: tool(name) for name in ("etcd", "kube-apiserver", "kube-scheduler")}
    etcd, peer = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
    port, token, certificate = free_port(), secrets.token_hex(), folder / "apiserver.crt"
    (folder / "tokens.csv").write_text(f"{token},referee,referee,system:masters\n")
    (folder / "key.pem").write_bytes(
        rsa.generate_private_key(65537, 2048).private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.TraditionalOpenSSL,
            serialization.NoEncryption(),
        )
    )
    server = {"server": f"https://127.0.0.1:{port}", "certificate-authority": str(certificate)}
    kubeconfig = {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "local", "cluster": server}],
        "users": [{"name": "local", "user": {"token": token}}],
        "contexts": [{"name": "local", "context": {"cluster": "local", "user": "local"}}],
        "current-context": "local",
    }
    (folder / "kubeconfig").write_text(json.dumps(kubeconfig))

    with ExitStack() as stack:

        def run(name, flags):
            log = stack.enter_context((folder / f"{name}.log").open("w"))
            command = [programs[name], *flags.split()]
            process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
            stack.callback(process.wait)
            stack.callback(process.kill)

        def is_ready():
            cluster = Cluster(port, token, certificate)
            return cluster.call("GET", "/readyz") and cluster

        run(
            "etcd",
            f"""--data-dir etcd --unsafe-no-fsync --listen-client-urls {etcd}
            --advertise-client-urls {etcd} --listen-peer-urls {peer}""",
        )
        run(
            "kube-apiserver",
            f"""--etcd-servers {etcd} --bind-address 127.0.0.1 --advertise-address 127.0.0.1
            --secure-port {port} --cert-dir . --endpoint-reconciler-type none
            --token-auth-file tokens.csv --service-account-key-file key.pem
            --service-account-signing-key-file key.pem --service-account-issuer referee
            --service-cluster-ip-range 10.0.0.0/24
            --enable-admission-plugins ExtendedResourceToleration
            --disable-admission-plugins ServiceAccount,TaintNodesByCondition""",
        )
        cluster = wait_for(is_ready)
        run(
            "kube-scheduler",
            """--kubeconfig kubeconfig --leader-elect=false --secure-port 0
            --kube-api-qps 5000 --kube-api-burst 5000""",
        )
        yield cluster
