"""The three clouds on one loopback port, serving whatever rows a test gives them."""

import json
import re
import threading
import time
from collections import namedtuple
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

from catalog.pipeline.archive.records import Unit
from catalog.pipeline.sources import calls
from tests.fakes import public
from tools import replies

PAGE = 8
SECRETS = {
    "AWS_SECRET_ACCESS_KEY": "fake-aws-secret",
    "AWS_SESSION_TOKEN": "fake-aws-session",
    "CATALOG_GCP_TOKEN": "fake-gcp-secret",
    "CATALOG_AZURE_TOKEN": "fake-azure-secret",
}
SIGNATURE = "fake-blob-signature"
ACCOUNTS = {
    "CATALOG_GCP_PROJECT": "fake-project-4711",
    "AZURE_SUBSCRIPTION_ID": "00000000-0000-4000-8000-000000004711",
}
AWS_ACCOUNT = "123456784711"
EC2_SOURCES = {action: source for source, (action, _) in replies.EC2_HOLDERS.items()}
# What tells apart the sources that share an API.
RETAIL_SOURCES = {
    "'Reservation'": "reservations",
    "'Storage'": "disk_prices",
    "'Azure Kubernetes Service'": "aks_prices",
}
GKE_SERVICE = "CCD8-9BF1-090E"
AWS_FILES = ("eks_prices", "spot_advisor", "eni_limits")
AWS_HOSTS = ("PRICE_LIST", "SPOT_ADVISOR", "ENI_LIMITS", "FEEDS", "SPOT")
UNPAGED = ("regions", "zones", "ratecard", *AWS_FILES)

Call = namedtuple("Call", "unit offset at query headers")


def refusal(unit, kind):
    """Each API's own form of a throttle, an outage or a denial. Its message names the caller."""
    message = f"for {AWS_ACCOUNT} {' '.join(ACCOUNTS.values())}"
    pick = ("throttle", "outage", "deny").index(kind)
    unit = unit._replace(source=replies.SAME_FORMAT.get(unit[:2], unit.source))
    if unit.source == "savings_plans":
        code = ("ThrottlingException", "InternalServerException", "AccessDeniedException")[pick]
        return (400, 500, 403)[pick], {"x-amzn-ErrorType": code}, json.dumps({"message": message})
    if unit.source in AWS_FILES or (unit.cloud == "aws" and "public" in unit.source):
        code = ("SlowDown", "InternalError", "AccessDenied")[pick]
        return (503, 500, 403)[pick], {}, f"<Error><Code>{code}</Code></Error>"
    if unit[:2] == ("aws", "prices"):
        code = ("ThrottlingException", "InternalErrorException", "AccessDeniedException")[pick]
        return (400, 500, 400)[pick], {}, json.dumps({"__type": code, "message": message})
    if unit.cloud == "aws":
        code = ("RequestLimitExceeded", "Unavailable", "UnauthorizedOperation")[pick]
        error = f"<Error><Code>{code}</Code><Message>{message}</Message></Error>"
        return (503, 503, 403)[pick], {}, f"<Response><Errors>{error}</Errors></Response>"
    if unit[:2] == ("gcp", "skus"):
        code = ("RESOURCE_EXHAUSTED", "UNAVAILABLE", "PERMISSION_DENIED")[pick]
        error = {"status": code, "message": message}
        return (429, 503, 403)[pick], {}, json.dumps({"error": error})
    if unit.cloud == "gcp":
        reason = ("rateLimitExceeded", "backendError", "forbidden")[pick]
        error = {"errors": [{"reason": reason}], "message": message}
        return (403, 503, 403)[pick], {}, json.dumps({"error": error})
    if unit.source == "prices" and kind == "throttle":
        return 429, {"x-ms-ratelimit-retailPrices-retry-after": "1"}, "Too many requests."
    code = ("SubscriptionRequestsThrottled", "ServiceUnavailable", "AuthorizationFailed")[pick]
    headers = {"Retry-After": "1"} if kind == "throttle" else {}
    return (429, 503, 403)[pick], headers, json.dumps({"error": {"code": code, "message": message}})


class Clouds:
    def __init__(self, rows):
        self.rows = rows
        self.calls = []
        self.faults = []
        self.recordings = {}  # By unit, the bodies to answer with in turn, in place of its rows.
        self.dead_endpoints = set()  # AWS regions that answer nothing, whatever is asked.
        self.subscriptions = [ACCOUNTS["AZURE_SUBSCRIPTION_ID"]]
        self.barred = set()  # GCP projects that the caller may not name as the one to bill.
        self.frozen_at = None  # The Last-Modified of the public files, if they give one.
        self.latency = 0
        self.on_call = lambda: None  # Runs before each answer.
        self._closing = threading.Event()
        ThreadingHTTPServer.request_queue_size = 128
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.clouds = self
        self._server.handle_error = lambda *_: None  # A client that gave up or was killed.
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def env(self):
        names = [f"AWS_ENDPOINT_URL_{api}" for api in ("EC2", "PRICING", "SAVINGSPLANS")]
        names += [f"CATALOG_AWS_{host}_ENDPOINT" for host in AWS_HOSTS]
        names += ["CATALOG_AZURE_CALCULATOR_ENDPOINT", "CATALOG_GCP_PUBLIC_ENDPOINT"]
        names += [
            f"CATALOG_{api}_ENDPOINT" for api in ("GCP", "GCP_BILLING", "AZURE", "AZURE_PRICES")
        ]
        return dict.fromkeys(names, self.url) | SECRETS | ACCOUNTS | {"AWS_ACCESS_KEY_ID": "fake"}

    def fail(self, scope, kind="outage", times=None, offset=None):
        """kind: throttle (as 200), outage, deny, cut, garbage, hang, trickle, loop, blank."""
        self.faults.append({"scope": scope, "kind": kind, "times": times, "offset": offset})

    def calls_to(self, scope):
        return [call for call in self.calls if call.unit.within(scope)]

    def fault_for(self, unit, offset):
        for fault in self.faults:
            if (
                unit.within(fault["scope"])
                and fault["times"] != 0
                and fault["offset"] in (None, offset)
            ):
                fault["times"] = fault["times"] and fault["times"] - 1
                return fault["kind"]
        return None


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def route(self, path, query):
        """The unit asked for, and the page's token."""
        region = re.search(r"(?:location|armRegionName) eq '(.*?)'", query.get("$filter", ""))
        if unit := public.unit_of(path, query):
            return unit, None
        if "Filters" in query:
            terms = {each["Field"]: each["Value"] for each in query["Filters"]}
            source = {"Linux": "prices", "Windows": "windows_prices", None: "disk_prices"}[
                terms.get("operatingSystem")
            ]
            return Unit("aws", source, terms.get("regionCode", "global")), query.get("NextToken")
        if path == "/DescribeSavingsPlansOfferingRates":
            terms = {each["name"]: each["values"][0] for each in query["filters"]}
            return Unit("aws", "savings_plans", terms["region"]), query.get("nextToken")
        if path.startswith("/offers/v1.0/aws/AmazonEKS/"):
            return Unit("aws", "eks_prices", path.split("/")[-2]), None
        if path == "/spot-advisor-data.json":
            return Unit("aws", "spot_advisor"), None
        if path.endswith("/limits.go"):
            return Unit("aws", "eni_limits"), None
        if source := EC2_SOURCES.get(query.get("Action")):
            signed = self.headers["Authorization"].split("/")[2]
            place = "global" if source in ("regions", "instance_types") else signed
            source = "windows_spot" if query.get("ProductDescription.1") == "Windows" else source
            return Unit("aws", source, place), query.get("NextToken")
        last = "gke_skus" if GKE_SERVICE in path else path.rpartition("/")[2]
        if path.startswith(("/compute/", "/v1/")):
            return Unit("gcp", last.replace("Types", "_types")), query.get("pageToken")
        source = {"locations": "regions", "RateCard": "ratecard", "blob": "ratecard"}.get(
            last, last
        )
        for word, name in RETAIL_SOURCES.items():
            source = name if word in query.get("$filter", "") else source
        return Unit("azure", source, region[1] if region else "global"), query.get("$skip")

    def do_GET(self):
        clouds, url = self.server.clouds, urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        query = json.loads(sent) if sent[:1] == "{" else dict(parse_qsl(url.query or sent))
        if url.path == "/subscriptions":
            rows = [{"subscriptionId": each, "state": "Enabled"} for each in clouds.subscriptions]
            return self.send(200, {}, json.dumps({"value": rows}))
        unit, token = self.route(unquote(url.path), query)
        offset = 0 if unit in clouds.recordings else int(token or 0)
        clouds.calls.append(Call(unit, offset, calls.clock.now(), query, dict(self.headers)))
        clouds.on_call()
        time.sleep(clouds.latency)
        if url.path.endswith("RateCard"):
            blob = f"{clouds.url.replace('127.0.0.1', 'localhost')}/blob?sig={SIGNATURE}"
            return self.send(302, {"Location": blob}, "")
        if url.path == "/blob" and "Authorization" in self.headers:
            return self.send(400, {}, "<Error><Code>InvalidAuthenticationInfo</Code></Error>")

        fault = clouds.fault_for(unit, offset)
        if clouds.dead_endpoints & set(self.headers.get("Authorization", "").split("/")):
            fault = "outage"
        if fault in ("throttle", "outage", "deny"):
            return self.send(*refusal(unit, fault))
        if fault == "throttle as 200":
            return self.send(200, *refusal(unit, "throttle")[1:])
        if unit[:2] == ("gcp", "skus") and self.headers["X-Goog-User-Project"] in clouds.barred:
            error = {"details": [{"reason": "USER_PROJECT_DENIED"}]}
            return self.send(403, {}, json.dumps({"error": error}))
        if fault == "hang":
            return clouds._closing.wait(600)
        if recorded := clouds.recordings.get(unit):
            return self.send(
                200, {}, recorded[min(len(clouds.calls_to(str(unit))), len(recorded)) - 1]
            )
        if public.unit_of(unquote(url.path), query):
            body = public.reply(clouds.rows, unit, unquote(url.path))
            if body is None:
                return self.send(404, {}, "<Error><Code>NoSuchKey</Code></Error>")
            frozen_at = clouds.frozen_at
            dated = {"Last-Modified": format_datetime(frozen_at, usegmt=True)} if frozen_at else {}
            return self.send(
                200, dated, "<html>Sign in</html>" if fault == "garbage" else body, fault
            )
        rows = clouds.rows.get(unit, [])
        size = len(rows) if unit.source in UNPAGED else PAGE
        following = str(offset + size) if offset + size < len(rows) else None
        if fault in ("loop", "blank"):
            rows, following = [], str(offset) if fault == "loop" else "00"
        if following and unit.cloud == "azure":
            rest = re.sub(r"&\$skip=\d+", "", url.query)
            following = f"https://elsewhere.invalid{url.path}?{rest}&$skip={following}"
        body = replies.page(unit.cloud, unit.source, rows[offset : offset + size], following)
        # Retail Prices sends this on good replies too, where it means nothing.
        headers = {"x-ms-ratelimit-retailPrices-retry-after": "60"}
        return self.send(
            200, headers, "<html>Sign in</html>" if fault == "garbage" else body, fault
        )

    do_POST = do_GET

    def send(self, status, headers, body, fault=None):
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if fault == "trickle":
            for at in range(len(body)):
                self.wfile.write(body[at : at + 1])
                if self.server.clouds._closing.wait(0.05):
                    break
        else:
            self.wfile.write(body[: len(body) // 2] if fault == "cut" else body)
        self.close_connection = fault in ("cut", "trickle")

    def log_message(self, *_):
        pass
