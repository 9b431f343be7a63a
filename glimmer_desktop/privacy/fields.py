"""What a field's name says about the values in it."""

import re
from enum import Enum
from functools import lru_cache

from ..regexes import lazy
from .letters import fold


class FieldRole(Enum):
    """What sort of private data a field holds. Each value is the wording that the user is shown."""

    EMAIL = "e-mail addresses"
    PHONE = "phone numbers"
    IP = "IP addresses"
    ADDRESS = "addresses"
    BIRTH = "dates of birth"
    IDENTITY = "identity numbers"
    BANK = "bank details"
    PAY = "pay"
    HEALTH = "health data"
    SECRET = "secrets"
    NOTES = "notes marked as private"
    GIVEN = "given names"
    FAMILY = "surnames"
    NAME = "names"


NAME_ROLES = (FieldRole.GIVEN, FieldRole.FAMILY, FieldRole.NAME)
PEOPLE = (
    r"customers?|patients?|patientin|clients?|clientes?|employees?|requester|requestor|reporter|contact|person|member|"
    r"applicant|candidate|student|tenant|guest|buyer|caller|sender|recipient|beneficiary|(?:card|account) ?holder|"
    r"payee|kin|spouse|guardian|kunde|kundin|mitarbeiter(?:in)?|ansprechpartner|paciente|paziente|empleado|employe|"
    r"klant|klient"
)
# The first that fits decides, so "e-mail address" is not a postal one.
_HEADINGS = {
    FieldRole.EMAIL: r"\be ?mail|\bmail\b|courriel|correo|\be ?post\b|почта|メール|邮箱|이메일",
    FieldRole.PHONE: r"phone|mobil|\bcell\b|\btel\b|\bfax\b|telefo|\bhandy|rufnummer|portable|movil|cellulare|celular|"
    r"whats ?app|msisdn|телефон|電話|电话|手机|전화",
    FieldRole.IP: r"\bip(?: ?v ?[46])?\b|\bip ?addr|remote addr",
    FieldRole.ADDRESS: r"address|\baddr\b|street|post ?code|postal|\bzip|adres|anschrift|strasse|\bplz\b|postleitzahl|"
    r"direccion|domicilio|indirizzo|endereco|\brue\b|адрес|住所|地址|주소",
    FieldRole.BIRTH: r"birth|\bd ?o ?b\b|\bborn\b|geburt|geboorte|naissance|nacimiento|nascita|nascimento|urodzenia|"
    r"рождения|\bgeb\b|\bnac\b|生年月日|誕生日|出生|생년월일",
    FieldRole.IDENTITY: r"social security|passport|national (?:id|insurance)|tax (?:id|number)|licen[cs]e n|steuer ?id|"
    r"\b(?:ssn|nino|ni number|nhs|mrn|dni|nif|cpf|bsn|pesel)\b|codice fiscale|ausweis|(?:policy|insurance) n[uo]|"
    r"\bsv n|seguridad social",
    FieldRole.BANK: r"iban|\bbank(?! holiday)|sort code|routing n|(?:card|account|acct) (?:number|num|no)\b|"
    r"credit card|konto ?n",
    FieldRole.PAY: r"salar|\bwages?\b|income|\bbonus\b|(?:gross|net|base|annual|hourly) pay\b|^pay$|gehalt|\blohn|"
    r"(?:jahres|monats)brutto|salaire|sueldo|nomina\b|stipendio|зарплата|給与|工资",
    FieldRole.HEALTH: r"diagnos|medical|medica[tmc]|medikament|allerg|alergia|symptom|clinical|\bicd|\bdx\b|blood|"
    r"disabilit|prescription|illness|\bhiv\b|pregnan|vaccin|befund|enfermedad|диагноз|病名|診断|诊断",
    FieldRole.SECRET: r"passw|\bpwd\b|secret\b|\btoken\b|api ?key|\bpin\b|\bcvv\b|kennwort|mot de passe|contrasena",
    FieldRole.NOTES: r"private|confidential|vertraulich|intern(?:al|e)? (?:not|comment)",
    FieldRole.GIVEN: r"\b(?:first|given|middle|fore|vor|f) ?name|^first$|prenom|voornaam|\bimie\b|^имя$|^名$",
    FieldRole.FAMILY: r"\b(?:last|family|maiden|sur|nach|familien|l) ?name|^last$|nom de famille|apellido|cognome|"
    r"sobrenome|achternaam|nazwisko|фамилия|^姓$",
    FieldRole.NAME: rf"name\b|\b(?:nom|nombre|nome|naam|namn|navn|фио)\b|"
    rf"(?:氏|患者|顧客|社員)名|名前|姓名|이름|клиент|\b(?:{PEOPLE})$",
}
_PATTERNS = {role: lazy(fold(pattern)) for role, pattern in _HEADINGS.items()}
# email_status and customer_type are about a private thing, and do not hold it.
_ABOUT = lazy(r"\b(?:count|sent|subject|at$|verified|opt|model|os|version|template|provider)\b")
# But the type of a diagnosis is as private as the diagnosis.
_KIND_OF = lazy(r"\b(?:type|status|brand)\b")
_OF_TIME = lazy(r"\b(?:date|(?<!full )(?<!part )(?<!one )time|duration|since)\b")
# The rest of "salary at date of hire" only says when, and that of "phone number in the subject" where.
_WHEN = lazy(r" (?:at|on|as of|before|after|to) .+")
_WHERE = lazy(r" in the .+")
_NOT_A_PERSON = lazy(
    r"compan|\borg|business|firm|produ[ck]t|item|artikel|file|host|domain|server|device|plan\b|project|campaign|event|"
    r"course|team|queue|group|department|categor|city|country|street|store|\b(?:app|tag|job|role|id|note|reason)s?\b"
)
_MONEY = lazy(r"amount|balance|price|total|cost|fee|debt|owed|refund|rise|overtime|betrag|montant|importe")


def words_of(field: str) -> str:
    """A field's name as plain words: `dateOfBirth` and `Date_of_birth` are both "date of birth"."""
    return re.sub(r"[\W_]+", " ", fold(re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", field))).strip()


@lru_cache(maxsize=4096)
def role_of(field: str) -> FieldRole | None:
    """What a field's name says that it holds, if that is private."""
    words = _WHERE.sub("", words_of(field))
    return _role_by(_WHEN.sub("", words)) or _role_by(words)


def _role_by(words: str) -> FieldRole | None:
    role = next((role for role, pattern in _PATTERNS.items() if pattern.search(words)), None)
    if role is FieldRole.NAME and _NOT_A_PERSON.search(words):
        return None
    if role is not FieldRole.BIRTH and _OF_TIME.search(words):
        return None
    if role is not FieldRole.HEALTH and _KIND_OF.search(words):
        return None
    return None if _ABOUT.search(words) and "blood" not in words else role


@lru_cache(maxsize=4096)
def may_hold_people(field: str) -> bool:
    return role_of(field) in (None, *NAME_ROLES) and not _NOT_A_PERSON.search(words_of(field))


@lru_cache(maxsize=4096)
def holds_money(field: str) -> bool:
    return role_of(field) is FieldRole.PAY or bool(_MONEY.search(words_of(field)))
