"""Requests as people type them, in each language that has a grammar. It is Tuesday 12 January 2027, 10:15."""

import time
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from core.features.reminders import intents, planning
from core.language.time.recurrence import Unclear

BERLIN = ZoneInfo("Europe/Berlin")
TUESDAY = datetime(2027, 1, 12, 10, 15, tzinfo=BERLIN)


def table(rows):
    return [tuple(cell.strip() for cell in row.split("|")) for row in rows.strip().splitlines()]


def rings(wanted):
    timing = planning.ring_timing(wanted, TUESDAY, BERLIN)
    if isinstance(timing, Unclear):
        return "asks"
    return ", ".join(f"{due.astimezone(BERLIN):%m-%d %H:%M}" for due in timing.fires(BERLIN, 3))


ENGLISH = """
I have to return the books; remind me at 7 | return the books | 01-12 19:00
I have to return the books on Friday. Remind me at 7pm | return the books | 01-15 19:00
I have to return the drill that I borrowed; remind me at 7 | return the drill that I borrowed | 01-12 19:00
My niece's recital is on June 5th, please set a reminder | My niece's recital | 06-05 09:00
Cy lands on Friday, remind me to fetch him at 4pm | fetch him (Cy lands) | 01-15 16:00
The gig is Friday at 9pm, remind me at 8 | The gig is Friday at 9pm | 01-15 20:00
I went to the vet on Monday, remind me to send the form | send the form | asks
Remind me at 4pm. I need to collect the keys | collect the keys | 01-12 16:00
remind me to finish the essay by Thursday | finish the essay | 01-14 09:00
remind me to wrap it before Saturday | wrap it | 01-15 09:00
remind me to post it before 3pm | post it | 01-12 14:30
remind me to post it before 10:30am | post it | 01-12 10:30
remind me Monday and Thursday at 6pm to swim | swim | 01-14 18:00, 01-18 18:00
remind me Monday and Thursday next week to swim | swim | 01-18 09:00, 01-21 09:00
remind me next Monday and Thursday to swim | swim | asks
remind me tomorrow at 8am and 8pm to rinse | rinse | 01-13 08:00, 01-13 20:00
remind me next week to book the van | book the van | 01-18 09:00
setup a reminder to ring the plumber on Friday | ring the plumber | 01-15 09:00
set a 6 am reminder to knead | knead | 01-13 06:00
set a dentist reminder for tomorrow at 9 | dentist | 01-13 09:00
remind me tomorrow to pay invoice 7 | pay invoice 7 | 01-13 09:00
remind me to pay invoice 7 tomorrow | pay invoice 7 | 01-13 09:00
remind me that the fair is on 3 May | the fair | 05-03 09:00
remind me that tomorrow is bin day | bin day | 01-13 09:00
remind me about my 10am viewing tomorrow | my viewing | 01-13 10:00
remind me tomorrow morning about the viewing at 3pm | the viewing at 3pm | 01-13 09:00
remind me about dinner on Friday at 7 | dinner | 01-15 19:00
remind me to row for 30 minutes at 6pm | row for 30 minutes | 01-12 18:00
remind me to pay a week before the 15th | pay | 02-08 09:00
remind me 30 minutes before my 3pm meeting | my meeting | 01-12 14:30
remind me 30 minutes before my 3pm meeting to print the slides | print the slides | 01-12 14:30
remind me about the dentist at 3pm with 30 minutes notice | the dentist | 01-12 14:30
I have a scan on Friday at 3pm, remind me an hour before | a scan | 01-15 14:00
remind me of the party on Friday two days in advance | the party | 01-13 09:00
remind me to pack the night before my trip on Friday | pack | 01-14 20:00
remind me 10 minutes before my standup every weekday at 9:30 | my standup | 01-13 09:20, 01-14 09:20, 01-15 09:20
remind me to call Bo before my meeting at 3pm | call Bo | 01-12 14:30
remind me to call Bo prior to the meeting at 3pm | call Bo | 01-12 14:30
create a reminder to buy yeast and set it for 5pm tomorrow | buy yeast | 01-13 17:00
set up an alarm for 6pm to remind me to feed the cat | feed the cat | 01-12 18:00
remind me about the fair on Saturday. It starts at 7pm | the fair | 01-16 19:00
remind me to walk the dog when I get home tonight | walk the dog when I get home | 01-12 20:00
remind me about my 4pm fitting | my 4pm fitting | 01-12 16:00
remind me to lock up at 5pm before I leave | lock up before I leave | 01-12 17:00
remind me when it's time to fetch Jo at 3 | fetch Jo | 01-12 15:00
remind me about the vet appt. on Thurs. at 2 | the vet appt | 01-14 14:00
send a reminder to go to the depot at 5 | go to the depot | 01-12 17:00
set a reminder for Christmas to call Jo | call Jo | 12-25 09:00
remind me an hour before my 11am call | my call | asks
"""
GERMAN = """
Erinnere mich morgen um halb acht an den Müll | Müll | 01-13 07:30
erinner mich in 20 min an die wäsche | die wäsche | 01-12 10:35
Erinnere mich morgen früh daran, Mama anzurufen | Mama anrufen | 01-13 09:00
erinnere mich montag morgen an den arzt | arzt | 01-18 09:00
Erinnere mich heute Morgen an den Anruf | Anruf | asks
Erinnere mich morgen Abend um 8 daran den Müll rauszubringen | den Müll rausbringen | 01-13 20:00
Erinnere mich morgen um 6 Uhr ans Aufstehen | Aufstehen | 01-13 06:00
erinnere mich uebermorgen um viertel nach drei an meinen Termin | mein Termin | 01-14 15:15
erinnere mich um funf vor halb neun an den Bus | Bus | 01-12 20:25
Erinnere mich an die Steuer am 3.4. | die Steuer | 04-03 09:00
Erinnere mich an die Steuer am dritten April um 9.30 Uhr | die Steuer | 04-03 09:30
Kannst du mich in einer halben Stunde daran erinnern, den Ofen auszuschalten? | den Ofen ausschalten | 01-12 10:45
Könntest du mich daran erinnern, dass ich morgen Milch kaufen muss | Milch kaufen | 01-13 09:00
Erinnere mich Freitagabend, zur Post zu gehen | zur Post gehen | 01-15 18:00
Stell eine Erinnerung für morgen 15 Uhr ein, um Oma anzurufen | Oma anrufen | 01-13 15:00
Erinnere mich bis Freitag, die Rechnung 7 zu bezahlen | die Rechnung 7 bezahlen | 01-15 09:00
Erinnere mich montags und donnerstags um 18 Uhr an Sport | Sport | 01-14 18:00, 01-18 18:00, 01-21 18:00
Erinnere mich jeden Morgen um 7 an die Tropfen | die Tropfen | 01-13 07:00, 01-14 07:00, 01-15 07:00
Erinnere mich jeden zweiten Mittwoch an das Altpapier | das Altpapier | 01-13 09:00, 01-27 09:00, 02-10 09:00
Erinnere mich am 1. jeden Monats an die Miete | die Miete | 02-01 09:00, 03-01 09:00, 04-01 09:00
Ich muss die Bücher zurückbringen, erinnere mich um 7 daran | die Bücher zurückbringen | 01-12 19:00
Ich habe morgen um 15 Uhr einen Termin, erinnere mich 30 Minuten vorher | Termin | 01-13 14:30
Erinnere mich daran, Brot zu kaufen | Brot kaufen | asks
"""
SPANISH = """
Recuérdame mañana por la mañana que llame al banco | llamar al banco | 01-13 09:00
Recuérdame esta mañana comprar pan | comprar pan | asks
recuerdame manana a las 7 de la manana que tengo que sacar la basura | sacar la basura | 01-13 07:00
Recuérdame mañana a las 12 de la mañana firmar | firmar | 01-13 12:00
Recuérdame a las cinco menos cuarto recoger a los niños | recoger a los niños | 01-12 16:45
Recuérdame el 3/4 pagar el seguro | pagar el seguro | 04-03 09:00
Recuérdame dentro de una hora y media salir | salir | 01-12 11:45
Recuérdame mañana llamar a Domingo | llamar a Domingo | 01-13 09:00
Recuérdame el lunes y el miércoles a las 7 nadar | nadar | 01-13 07:00, 01-18 07:00
Recuérdame el último viernes de cada mes fichar | fichar | 01-29 09:00, 02-26 09:00, 03-26 09:00
Tengo una reunión mañana a las 3, avísame 15 minutos antes | una reunión | 01-13 14:45
"""


@pytest.mark.parametrize(("text", "subject", "dues"), table(ENGLISH) + table(GERMAN) + table(SPANISH))
def test_requests(text, subject, dues):
    wanted = intents.read(text)
    assert (wanted.subject, rings(wanted)) == (subject, dues)


OTHER_TIMES_IN_THE_SUBJECT = """
remind me to call Bo after the meeting tomorrow | call Bo after the meeting | 01-13 09:00
remind me tomorrow to call Bo after the meeting | call Bo after the meeting | 01-13 09:00
remind me to call Bo before my meeting on Friday | call Bo before my meeting | 01-15 09:00
Erinnere mich an das morgige Meeting um 10 Uhr | das Meeting | 01-13 10:00
remind me to buy milk when I leave work tomorrow | buy milk when I leave work | 01-13 09:00
remind me to call Bo as soon as I land on Friday | call Bo as soon as I land | 01-15 09:00
remind me to buy milk on my way home tomorrow | buy milk on my way home | 01-13 09:00
remind me tomorrow to call Bo before 5 | call Bo before 5 | 01-13 09:00
remind me tomorrow to call Bo by 5 | call Bo by 5 | 01-13 09:00
remind me tomorrow to call Bo after lunch or so | call Bo after lunch or so | 01-13 09:00
remind me to call Bo following the meeting tomorrow | call Bo following the meeting | 01-13 09:00
remind me to call Bo tomorrow around dinner | call Bo around dinner | 01-13 09:00
remind me weekly about the Monday meeting | the Monday meeting | 01-18 09:00, 01-25 09:00, 02-01 09:00
remind me at 5 about tomorrow's game | tomorrow's game | 01-12 17:00
remind me about tomorrow's rehearsal | tomorrow's rehearsal | 01-13 09:00
set a reminder on Wednesday for Thursday's recycling | Thursday's recycling | 01-13 09:00
remind me to bake a pie for Sunday on Saturday | bake a pie for Sunday | 01-16 09:00
remind me to swim Sunday after choir | swim after choir | 01-17 09:00
remind me to get up early on March 5th | get up early | 03-05 09:00
remind me to buy tulips tomorrow for the gala on Friday | buy tulips for the gala on Friday | 01-13 09:00
remind me to get change for the weekend on Friday | get change for the weekend | 01-15 09:00
remind me to leave at 5pm and set the alert for 4:30pm | leave at 5pm | 01-12 16:30
remind me to fetch the boots before they close at 6pm | fetch the boots | 01-12 17:30
Recuérdame regar mañana antes de salir | regar antes de salir | 01-13 09:00
"""
USUAL_TIMES = """
remind me to row tomorrow after work | row | 01-13 17:00
remind me to vote on Friday before work | vote | 01-15 07:00
remind me to floss every day before bed | floss | 01-12 21:00, 01-13 21:00, 01-14 21:00
remind me to row after work | row | asks
remind me about the fair on Friday from 8-10pm | the fair | 01-15 20:00
remind me to sow the beans in April | sow the beans | 04-01 09:00
remind me to sow the beans in the middle of April | sow the beans | 04-15 09:00
remind me to sow the beans the second weekend in April | sow the beans | 04-10 09:00
remind me to sow the beans in the last week of April | sow the beans | 04-24 09:00
remind me to sow the beans after April 20th | sow the beans | 04-21 09:00
remind me next Wednesday to row | row | 01-20 09:00
remind me to rinse at 5pm today and tomorrow | rinse | 01-12 17:00, 01-13 17:00
remind me to rinse at 2pm and again at 7pm | rinse | 01-12 14:00, 01-12 19:00
remind me to feed the hens all next week | feed the hens | 01-18 09:00, 01-19 09:00, 01-20 09:00
Erinnere mich, morgen nach der Arbeit zu rudern | rudern | 01-13 17:00
Recuérdame remar mañana después del trabajo | remar | 01-13 18:00
"""
OPENINGS = """
Computer remind me to row at 5pm | row | 01-12 17:00
remindme to row at 5pm | row | 01-12 17:00
set a remnder to row at 5pm | row | 01-12 17:00
add a reminder to my calendar for the regatta on June 5 | the regatta | 06-05 09:00
reminder to self: row tomorrow | row | 01-13 09:00
set a reminder for every Sunday at 8pm to plan | plan | 01-17 20:00, 01-24 20:00, 01-31 20:00
Richten Sie eine Erinnerung für morgen um 9 Uhr ein, Bo anzurufen | Bo anrufen | 01-13 09:00
Stelle für morgen früh eine Erinnerung ein, den Tee zu kaufen | den Tee kaufen | 01-13 09:00
Erinnerung Blumen gießen heute Abend | Blumen gießen | 01-12 18:00
"""


@pytest.mark.parametrize(
    ("text", "subject", "dues"), table(OTHER_TIMES_IN_THE_SUBJECT) + table(USUAL_TIMES) + table(OPENINGS)
)
def test_a_loose_request_takes_its_likeliest_time_and_keeps_its_other_words(text, subject, dues):
    wanted = intents.read(text)
    assert (wanted.subject, rings(wanted)) == (subject, dues)


@pytest.mark.parametrize(("zone", "day"), [("America/Chicago", "08-01"), ("Europe/London", None), ("UTC", None)])
def test_the_month_comes_first_in_the_united_states(zone, day):
    timing = planning.ring_timing(intents.read("remind me on 8/1 to row"), TUESDAY, ZoneInfo(zone))
    assert (None if isinstance(timing, Unclear) else f"{timing.first:%m-%d}") == day


@pytest.mark.parametrize(
    ("text", "subject", "event", "lead"),
    [
        ("remind me one day before my checkup", "my checkup", "my checkup", timedelta(days=1)),
        ("remind me one day before my checkup to fast", "fast", "my checkup", timedelta(days=1)),
        ("remind me to fast one day before my checkup", "fast", "my checkup", timedelta(days=1)),
        ("remind me about my checkup one day before", "my checkup", "my checkup", timedelta(days=1)),
        ("remind me a week in advance of my exam", "my exam", "my exam", timedelta(days=7)),
        ("remind me a week in advance of my exam to revise", "revise", "my exam", timedelta(days=7)),
        ("remind me of mom's birthday 3 days early", "mom's birthday", "mom's birthday", timedelta(days=3)),
        ("remind me an hour before my meeting tomorrow", "my meeting", "my meeting", timedelta(hours=1)),
        ("remind me 2 hours prior to my flight tomorrow", "my flight", "my flight", timedelta(hours=2)),
        ("remind me to check in 24 hours prior to the flight", "check in", "the flight", timedelta(days=1)),
        ("remind me the night before my trip to pack", "pack", "my trip", timedelta(days=1)),
        ("remind me 2 days before my trip to rome", "my trip to rome", "my trip to rome", timedelta(days=2)),
        ("remind me 5 days before rent is due", "rent is due", "rent is due", timedelta(days=5)),
        ("remind me 10 minutes before kickoff", "kickoff", "kickoff", timedelta(minutes=10)),
        ("set a reminder for 1 hour before the game", "the game", "the game", timedelta(hours=1)),
        ("set a reminder for one week before Sam's birthday", "Sam's birthday", "Sam's birthday", timedelta(days=7)),
        ("remind me one hour earlier than my appointment", "my appointment", "my appointment", timedelta(hours=1)),
        ("Erinnere mich eine Stunde vor dem Flug daran, einzuchecken", "einchecken", "Flug", timedelta(hours=1)),
        ("Recuérdame una hora antes del vuelo hacer la maleta", "hacer la maleta", "vuelo", timedelta(hours=1)),
    ],
)
def test_a_lead_with_no_time_for_its_event_sets_nothing_by_itself(text, subject, event, lead):
    wanted = intents.read(text)
    assert (wanted.subject, wanted.lead.event, wanted.lead.span.length, rings(wanted)) == (subject, event, lead, "asks")


@pytest.mark.parametrize(
    ("text", "people"),
    table("""
    remind me and Bo to pay tomorrow | me, Bo
    remind Bo, Cy and me at 5 about the call | Bo, Cy, me
    set a reminder for Sam to buy bread tonight | Sam
    remind my wife and I about the call at 5 | my wife, me
    remind Bo Lind she has choir at 5 | Bo Lind
    Erinnere mich und Bo morgen an das Treffen | me, Bo
    Erinnere uns um 18 Uhr ans Essen | us
    Recuérdales a Bo y a Cy el viernes que traigan la tienda | Bo, Cy
    """),
)
def test_whom_it_is_for(text, people):
    wanted = intents.read(text)
    assert ", ".join([wanted.who, *wanted.others]) == people


@pytest.mark.parametrize(
    "text",
    [
        "remind me at 5 to file it, and keep reminding me until I do it",
        "keep reminding me to file it at 5 till it's done",
        "Erinnere mich um 5 an die Steuer, bis ich es erledigt habe",
        "Recuérdame a las 5 pagar hasta que lo haga",
    ],
)
def test_asking_to_be_nagged(text):
    wanted = intents.read(text)
    assert (wanted.nags, rings(wanted)) == (True, "01-12 17:00")


@pytest.mark.parametrize(
    ("words", "subject", "dues"),
    table("""
    morgen um 8 Müll rausbringen | Müll rausbringen | 01-13 08:00
    mich in 10 Minuten an den Tee | Tee | 01-12 10:25
    mañana a las 8 sacar la basura | sacar la basura | 01-13 08:00
    at 5 купить молоко и свежий хлеб | купить молоко и свежий хлеб | 01-12 17:00
    """),
)
def test_the_command_finds_its_language(words, subject, dues):
    wanted = intents.read_command(words)
    assert (wanted.subject, rings(wanted)) == (subject, dues)


@pytest.mark.parametrize(
    "words", ["demain à 8h appeler maman", "appeler maman lundi à 8h", "позвонить маме завтра 8:00"]
)
def test_the_command_half_reads_no_other_language(words):
    assert intents.read_command(words) is None


@pytest.mark.parametrize(
    "opening", ["", "remind me ", "set a reminder ", "Erinnere mich ", "kannst du mich ", "recuérdame "]
)
@pytest.mark.parametrize(
    "run", ["a ", "5 ", "bo, ", "please ", "bitte ", "um 5 ", "y a ", "my team and ", "1 hour before "]
)
def test_no_run_of_one_word_is_slow(opening, run):
    text = f"{opening}{run * (950 // len(run))}x"
    began = time.process_time()
    intents.read(text)
    assert time.process_time() - began < 1


OWN_NUMBERS = """
remind me tomorrow to sell at 20 dollars | sell at 20 dollars | 01-13 09:00
remind me tomorrow to meet Jo at 10 Mill Road | meet Jo at 10 Mill Road | 01-13 09:00
remind me tomorrow to read John 3:16 | read John 3:16 | 01-13 09:00
remind me to update to version 3.10 tomorrow | update to version 3.10 | 01-13 09:00
remind me tomorrow to mix it 1:10 | mix it 1:10 | 01-13 09:00
remind me Friday to sit at 14B | sit at 14B | 01-15 09:00
Erinnere mich morgen es 1:10 zu verdünnen | es 1:10 verdünnen | 01-13 09:00
Erinnere mich morgen auf 2.10 zu aktualisieren | auf 2.10 aktualisieren | 01-13 09:00
Erinnere mich Tim zum 18. zu gratulieren | Tim zum 18. gratulieren | asks
remind me tomorrow to call John 3:15 | call John | 01-13 15:15
remind me tomorrow to stop at 7-Eleven | stop at 7-Eleven | 01-13 09:00
remind me tomorrow to read pages 10 to 12 | read pages 10 to 12 | 01-13 09:00
remind me tomorrow to fetch Jo at 3 from school | fetch Jo from school | 01-13 15:00
remind me to turn off the oven at 5 | turn off the oven | 01-12 17:00
Erinnere mich morgen die Heizung um 2 Stufen zu senken | die Heizung um 2 Stufen senken | 01-13 09:00
Erinnere mich morgen die Dosis um 5 zu erhöhen | die Dosis um 5 erhöhen | 01-13 09:00
Erinnere mich morgen für 3.50 Euro Brot zu kaufen | für 3.50 Euro Brot kaufen | 01-13 09:00
Erinnere mich am 3. Kapitel zu arbeiten | am 3. Kapitel arbeiten | asks
Erinnere mich morgen daran, um 3 Mama anzurufen | Mama anrufen | 01-13 15:00
Recuérdame mañana llamar a las 3 hermanas | llamar a las 3 hermanas | 01-13 09:00
Recuérdame invitar a las dos vecinas mañana a las 5 | invitar a las dos vecinas | 01-13 17:00
Recuérdame mañana leer sobre las 7 maravillas | leer sobre las 7 maravillas | 01-13 09:00
Recuérdame pagar los 20 euros | pagar los 20 euros | asks
Recuérdame mañana llamar a las 3 a Carlos | llamar a Carlos | 01-13 15:00
Recuérdame mañana a las 3 clases de piano | clases de piano | 01-13 15:00
"""
GERMAN_CASES = """
Erinnere mich morgen einen Tisch für 8 zu reservieren | einen Tisch für 8 reservieren | 01-13 09:00
Erinnere mich morgen einen Tisch für 8 reservieren | einen Tisch für 8 reservieren | 01-13 09:00
Erinnere mich morgen den Müll raus bringen | den Müll raus bringen | 01-13 09:00
Sag mir morgen Bescheid wegen dem Zug | Zug | 01-13 09:00
Sag mir morgen Bescheid wegen meiner Miete | meine Miete | 01-13 09:00
Sag mir morgen Bescheid wegen des Termins | wegen des Termins | 01-13 09:00
Sag mir morgen Bescheid wegen dem neuen Auto | wegen dem neuen Auto | 01-13 09:00
"""
IN_A_MONTH = """
Erinnere mich am ersten Montag im Monat um 9 an Yoga | Yoga | 02-01 09:00, 03-01 09:00, 04-05 09:00
Erinnere mich am 15. im Monat an Yoga | Yoga | 01-15 09:00, 02-15 09:00, 03-15 09:00
Erinnere mich am ersten Montag im März an Yoga | Yoga | 03-01 09:00
Erinnere mich am ersten Montag des Monats an Yoga | Yoga | asks
Recuérdame el primer lunes del mes a las 9 pagar | pagar | asks
remind me on the last Friday of the month to pay | pay | asks
remind me on the last Friday of next month to pay | pay | 02-26 09:00
"""


@pytest.mark.parametrize(("text", "subject", "dues"), table(OWN_NUMBERS) + table(GERMAN_CASES) + table(IN_A_MONTH))
def test_a_subject_stays_whole_and_a_month_is_not_guessed(text, subject, dues):
    wanted = intents.read(text)
    assert (wanted.subject, rings(wanted)) == (subject, dues)


@pytest.mark.parametrize(
    "text",
    [
        text
        for row in table("""
        call it whatever you like | call it a night | call it off | call it even | call it luck | call that a win
        name it after my dog | make it say whatever you want | rename it to something better
        change the subject to politics | nenn es wie du willst | nenn es doch, wie du magst | nenn es Zufall
        nenn das mal Glück | nenne sie mir | nenn es anders | schon morgen? | erst Freitag? | zwei Jahre später
        llámalo como quieras | llámalo como te dé la gana | llámalo suerte | llámalo ahora | llámala tú
        que diga lo que quiera | que diga la verdad | ¿me recuerdas? | Erinnere mich nie wieder an morgen
        remind me tomorrow to look at 3 flats | remind me tomorrow to set the oven at 200
        remind me tomorrow to buy shares at 12.50 | Erinnere mich morgen mich um 3 Kunden zu kümmern
        done? | fertig? | ¿ya está? | remind me to hand in 3 days of notes | Erinnere mich an Zimmer 12.10.
        Recuérdame coger el 5 | Recuérdame mañana leer Juan 3:16 | Recuérdame mañana ir a la 5 de Mayo
        Recuérdame mañana regar a las 3 plantas | Recuérdame mañana llamar a la una y a la otra
        """)
        for text in row
    ],
)
def test_a_saying_or_a_doubtful_number_is_left_to_the_model(text):
    assert intents.read(text) is None


@pytest.mark.parametrize(
    ("text", "name"),
    table("""
    call it evening walk | evening walk
    call it office party | office party
    call it "a day" | a day
    rename it to a day out | a day out
    nenn es bitte Tierarzt | Tierarzt
    llámalo veterinario | veterinario
    """),
)
def test_a_name_renames(text, name):
    assert intents.read(text).text == name
