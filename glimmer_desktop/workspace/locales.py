"""The names of months and currencies, in lower case. packaging/locales.py writes this file from Babel."""

_MONTHS = """
abr=4 abril=4 ago=8 agosto=8 agu=8 agustos=8 agustus=8 aout=8 août=8 apr=4 april=4 aprile=4
aprilie=4 aprilis=4 ara=12 aralık=12 aug=8 august=8 augusti=8 augustus=8 augusztus=8 avr=4 avril=4
ağu=8 ağustos=8 bre=3 brezen=3 brezna=3 bře=3 březen=3 března=3 cerven=6 cervence=7 cervenec=7
cervna=6 cvc=7 cvn=6 cze=6 czerwca=6 czerwiec=6 dec=12 december=12 decembre=12 decembrie=12 des=12
desember=12 dez=12 dezember=12 dezembro=12 dic=12 dicembre=12 diciembre=12 dis=12 disember=12 dub=4
duben=4 dubna=4 déc=12 décembre=12 eki=10 ekim=10 elo=8 elokuu=8 elokuuta=8 ene=1 enero=1 eyl=9
eylul=9 eylül=9 feb=2 febbraio=2 febr=2 febrero=2 februar=2 februari=2 februarie=2 february=2
február=2 fev=2 fevereiro=2 fevr=2 fevrier=2 févr=2 février=2 gen=1 gennaio=1 giu=6 giugno=6 gru=12
grudnia=12 grudzien=12 grudzień=12 haz=6 haziran=6 heina=7 heinakuu=7 heinakuuta=7 heinä=7
heinäkuu=7 heinäkuuta=7 helmi=2 helmikuu=2 helmikuuta=2 huhti=4 huhtikuu=4 huhtikuuta=4 ian=1
ianuarie=1 iul=7 iulie=7 iun=6 iunie=6 jan=1 janeiro=1 janner=1 januar=1 januari=1 january=1
január=1 janv=1 janvier=1 joulu=12 joulukuu=12 joulukuuta=12 juil=7 juill=7 juillet=7 juin=6 jul=7
julai=7 julho=7 juli=7 julio=7 julius=7 july=7 jun=6 june=6 junho=6 juni=6 junio=6 junius=6 jän=1
jänner=1 júl=7 július=7 jún=6 június=6 kas=11 kasım=11 kesa=6 kesakuu=6 kesakuuta=6 kesä=6 kesäkuu=6
kesäkuuta=6 kve=5 kveten=5 kvetna=5 kvě=5 květen=5 května=5 kwi=4 kwiecien=4 kwiecień=4 kwietnia=4
led=1 leden=1 ledna=1 lip=7 lipca=7 lipiec=7 lis=11 listopad=11 listopada=11 listopadu=11 loka=10
lokakuu=10 lokakuuta=10 lug=7 luglio=7 lut=2 lutego=2 luty=2 maalis=3 maaliskuu=3 maaliskuuta=3
maart=3 mac=3 mag=5 maggio=5 mai=5 maio=5 maj=5 maja=5 majus=5 mar=3 marc=3 marca=3 march=3
marcius=3 marco=3 maret=3 marras=11 marraskuu=11 marraskuuta=11 mars=3 mart=3 martie=3 marts=3
marz=3 marzec=3 marzo=3 março=3 may=5 mayo=5 mayıs=5 mei=5 mrt=3 máj=5 május=5 márc=3 március=3
mär=3 märz=3 nis=4 nisan=4 noiembrie=11 nov=11 november=11 novembre=11 novembro=11 noviembre=11
oca=1 ocak=1 oct=10 october=10 octobre=10 octombrie=10 octubre=10 ogo=8 ogos=8 okt=10 oktober=10
október=10 ott=10 ottobre=10 out=10 outubro=10 paz=10 pazdziernik=10 pazdziernika=10 paź=10
październik=10 października=10 pro=12 prosince=12 prosinec=12 rij=10 rijen=10 rijna=10 sep=9 sept=9
september=9 septembre=9 septembrie=9 septiembre=9 set=9 setembro=9 settembre=9 sie=8 sierpien=8
sierpień=8 sierpnia=8 srp=8 srpen=8 srpna=8 sty=1 styczen=1 styczeń=1 stycznia=1 sub=2 subat=2
syys=9 syyskuu=9 syyskuuta=9 szept=9 szeptember=9 tammi=1 tammikuu=1 tammikuuta=1 tem=7 temmuz=7
touko=5 toukokuu=5 toukokuuta=5 uno=2 unor=2 unora=2 wrz=9 wrzesien=9 wrzesień=9 wrzesnia=9
września=9 zar=9 zari=9 zář=9 září=9 ápr=4 április=4 úno=2 únor=2 února=2 červen=6 července=7
červenec=7 června=6 čvc=7 čvn=6 říj=10 říjen=10 října=10 şub=2 şubat=2 απρ=4 απρίλιος=4 απριλίου=4
αυγ=8 αυγούστου=8 αύγ=8 αύγουστος=8 δεκ=12 δεκέμβριος=12 δεκεμβρίου=12 ιαν=1 ιανουάριος=1
ιανουαρίου=1 ιουλ=7 ιουλίου=7 ιουν=6 ιουνίου=6 ιούλ=7 ιούλιος=7 ιούν=6 ιούνιος=6 μάι=5 μάιος=5 μάρ=3
μάρτιος=3 μαΐ=5 μαΐου=5 μαρ=3 μαρτίου=3 νοέ=11 νοέμβριος=11 νοε=11 νοεμβρίου=11 οκτ=10 οκτωβρίου=10
οκτώβριος=10 σεπ=9 σεπτέμβριος=9 σεπτεμβρίου=9 φεβ=2 φεβρουάριος=2 φεβρουαρίου=2 авг=8 август=8
августа=8 апр=4 апрель=4 апреля=4 бер=3 березень=3 березня=3 вер=9 вересень=9 вересня=9 груд=12
грудень=12 грудня=12 дек=12 декабрь=12 декабря=12 жовт=10 жовтень=10 жовтня=10 июл=7 июль=7 июля=7
июн=6 июнь=6 июня=6 квіт=4 квітень=4 квітня=4 лип=7 липень=7 липня=7 лист=11 листопад=11
листопада=11 лют=2 лютий=2 лютого=2 май=5 мар=3 март=3 марта=3 мая=5 нояб=11 ноябрь=11 ноября=11
окт=10 октябрь=10 октября=10 сент=9 сентябрь=9 сентября=9 серп=8 серпень=8 серпня=8 січ=1 січень=1
січня=1 трав=5 травень=5 травня=5 февр=2 февраль=2 февраля=2 черв=6 червень=6 червня=6 янв=1
январь=1 января=1 אוגוסט=8 אוקטובר=10 אפריל=4 דצמבר=12 יולי=7 יוני=6 ינואר=1 מאי=5 מרץ=3 נובמבר=11
ספטמבר=9 פברואר=2 กรกฎาคม=7 พฤษภาคม=5 มกราคม=1 เมษายน=4 十一月=11 十二月=12
"""
_CURRENCIES = """
$=usd a$=aud ars=ars aud=aud brl=brl c$=cad ca$=cad cad=cad chf=chf clp=clp cny=cny cn¥=cny cop=cop
czk=czk dkk=dkk eur=eur euro=eur euros=eur ft=huf gbp=gbp hk$=hkd hkd=hkd huf=huf idr=idr ils=ils
inr=inr jpy=jpy kr=kr krw=krw kč=czk mx$=mxn mxn=mxn myr=myr ngn=ngn nok=nok nt$=twd nz$=nzd nzd=nzd
pln=pln r$=brl rm=myr ron=ron rp=idr rs=inr rub=rub sek=sek sgd=sgd thb=thb try=try twd=twd uah=uah
us$=usd usd=usd vnd=vnd zar=zar zł=pln £=gbp ¥=jpy ฿=thb ₦=ngn ₩=krw ₪=ils ₫=vnd €=eur ₴=uah ₹=inr
₺=try ₽=rub 元=cny 円=jpy 원=krw
"""

MONTHS = {name: int(number) for name, number in (pair.split("=") for pair in _MONTHS.split())}
# The code that each sign or code stands for.
CURRENCIES = dict(pair.split("=") for pair in _CURRENCIES.split())
