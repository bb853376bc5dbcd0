"""What an endpoint's errors mean: try again, ask in another way, fail the call, or end the run."""

import re
import time
from email.utils import mktime_tz, parsedate_tz

from langchain_core import exceptions as langchain

from clairfin.audit.figure_check import without_figures
from clairfin.errors import ClairfinError, ModelCallError, ModelSetupError

FIRST_WAIT_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 60
LONGEST_DETAIL = 200

CUT_OFF = "The model's reply was cut off. Raise the server's limit on context or output."
REFUSED = "The model or its content filter refused the request. Reword the question, or use another model."
BAD_KEY = "The model's endpoint rejected the key. Set OPENAI_API_KEY to one that may use {model}."
NO_MODEL = "The endpoint has no model called {model}. Check its name, and that OPENAI_BASE_URL ends in /v1."
NO_CREDIT = "The account behind OPENAI_API_KEY has run out of quota. Add credit, or use another key."
TOO_LONG = "The request is longer than the model's context. Raise that, or lower CLAIRFIN_REQUEST_SIZE."
RATE_LIMITED = "The model's endpoint is limiting the rate of calls. Wait, or lower CLAIRFIN_CONCURRENCY."
UNREACHABLE = "The model's endpoint could not be reached. Check OPENAI_BASE_URL, and that it is running."
TOO_SLOW = "The model did not reply in time. Raise CLAIRFIN_TIMEOUT, or lower CLAIRFIN_CONCURRENCY."
WOULD_STORE = "The endpoint rejects store=false for {model}, so it may keep your reports. Use another model."

_BAD_KEY = re.compile(r"(?i)(?:invalid|incorrect|valid) api[ _-]?key|api[ _-]?key not valid")
_NO_MODEL = re.compile(
    r"(?i)model_not_found|invalid model|unknown model|not a valid model"
    r"|model\b.{0,80}(?:not found|does not exist)"
)
_TOO_LONG = re.compile(r"(?i)context[ _](?:length|size|window)|maximum model length|prompt is too long")
_FORMAT = re.compile(r"(?i)response[_ ]format|json[_ ](?:schema|object|mode)|structured output|grammar")
_UNKNOWN_FIELD = re.compile(
    r"(?i)(?:unknown|unrecogni[sz]ed|unsupported|unexpected|extra|additional)[ _](?:\w+ )?"
    r"(?:field|name|param|argument|key|input|propert)"
)
_REJECTED = re.compile(r"(?i)not (?:\w+ )?(?:support|permit|allow)|unsupported|invalid (?:param|field|arg)")
# Neither "same-store" nor the field in an echo of the whole request.
_STORE = re.compile(r"""(?i)(?<![\w-])store(?![\w-]|\\*["']: ?false)""")
_KEY_LIKE = re.compile(r"\bsk-[\w*.-]+|(?<=Bearer )\S+")


def _said(error: Exception) -> str:
    """The client's message leaves out the body's code."""
    return f"{error} {getattr(error, 'code', None) or ''}"


def _status_of(error: Exception) -> int | None:
    status = getattr(error, "status_code", None)
    return status if isinstance(status, int) else None


def rejects_temperature(error: Exception) -> bool:
    return _status_of(error) in (400, 422) and "temperature" in _said(error).lower()


def rejects_store(error: Exception) -> bool:
    """Some servers do not say which field is unknown. Of those sent, this is the newest."""
    if _status_of(error) not in (400, 422):
        return False
    # The client's message leaves out a body that is not in OpenAI's form, such as FastAPI's.
    said = f"{_said(error)} {getattr(error, 'body', '')}"
    if _STORE.search(said):
        return bool(_UNKNOWN_FIELD.search(said) or _REJECTED.search(said))
    return bool(_UNKNOWN_FIELD.search(said)) and not ("temperature" in said.lower() or _FORMAT.search(said))


def is_from_chat_completions(error: Exception) -> bool:
    url = getattr(getattr(error, "response", None), "url", None)
    return url is not None and url.path.endswith("/chat/completions")


def rejects_format(error: Exception) -> bool:
    """llama.cpp and llama-cpp-python have reported this as a server error."""
    return _status_of(error) in (400, 422, 500, 501) and bool(_FORMAT.search(_said(error)))


def wait_before_retry(error: Exception, retries: int) -> float | None:
    """Seconds to wait, or None if the same request would fare no better."""
    status = _status_of(error) or 0
    passing = status in (408, 409, 429) or status >= 500 or isinstance(error, langchain.ModelConnectionError)
    if not passing or "insufficient_quota" in _said(error) or _TOO_LONG.search(_said(error)):
        return None
    asked = _retry_after(error)
    if asked is None:
        return FIRST_WAIT_SECONDS * 2.0**retries
    return max(asked, 0) if asked <= LONGEST_WAIT_SECONDS else None


def _retry_after(error: Exception) -> float | None:
    """In seconds or as a date. Azure gives milliseconds as well."""
    headers = getattr(getattr(error, "response", None), "headers", {})
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        if re.fullmatch(r"\d+(?:\.\d+)?", headers.get(name, "")):
            return float(headers[name]) / per_second
    date = parsedate_tz(headers.get("retry-after", ""))
    return mktime_tz(date) - time.time() if date else None


def explained(error: Exception, model: str, key: str) -> ClairfinError:
    """A failed call's message is printed in the answer, so it holds neither the key nor any figure."""
    status, said = _status_of(error), _said(error)
    if status in (401, 403) or isinstance(error, langchain.ModelAuthenticationError) or _BAD_KEY.search(said):
        return ModelSetupError(BAD_KEY.format(model=model))
    if status == 404 or isinstance(error, langchain.ModelNotFoundError) or _NO_MODEL.search(said):
        return ModelSetupError(NO_MODEL.format(model=model))
    if status == 402 or "insufficient_quota" in said:
        return ModelSetupError(NO_CREDIT)
    known = (
        (isinstance(error, TimeoutError | langchain.ModelTimeoutError), TOO_SLOW),
        (isinstance(error, langchain.ModelConnectionError), UNREACHABLE),
        (isinstance(error, langchain.ContextOverflowError) or status == 413, TOO_LONG),
        (_TOO_LONG.search(said), TOO_LONG),
        (isinstance(error, langchain.ModelRefusalError) or re.search(r"content[_ ]filter", said), REFUSED),
        (status == 429, RATE_LIMITED),
    )
    message = next((message for fits, message in known if fits), None)
    what = f"answered HTTP {status}" if status else "gave no usable reply"
    return ModelCallError(message or f"The model's endpoint {what} ({_detail(error, key)}). Check its log.")


def _detail(error: Exception, key: str) -> str:
    body = getattr(error, "body", None)
    said = str(body.get("message", body) if isinstance(body, dict) else error)
    said = _KEY_LIKE.sub("…", said.replace(key, "…") if key else said)
    return without_figures(" ".join(said.split())[:LONGEST_DETAIL], []) or type(error).__name__
