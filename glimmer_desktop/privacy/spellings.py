"""The months and currencies that are looked for in running text, where a longer list would raise false alarms."""

MONTHS = {
    name: number
    for number, names in enumerate(
        (
            "january janvier januar enero jan", "february fevrier février februar febrero feb",
            "march mars marz märz marzo mar", "april avril abril apr", "may mai mayo", "june juin juni junio jun",
            "july juillet juli julio jul", "august aout août agosto aug", "september septembre septiembre sept sep",
            "october octobre oktober octubre oct okt", "november novembre noviembre nov",
            "december decembre décembre dezember diciembre dec dez",
        ),
        1,
    )
    for name in names.split()
}  # fmt: skip
CURRENCY = r"(?:(?:us|[acr])?\$|[€£¥₹₩₽]|usd|eur|gbp|chf|\b(?:aud|brl|cad|cny|dkk|inr|jpy|nok|pln|sek|kr|zł)(?!\w))"
