"""The few words that are known of languages with no folder. All else in them is left to the model."""

YES_AND_NO = {
    "ar": ("نعم|أجل|موافق", "لا|كلا"),
    "bg": ("да", "не"),
    "cs": ("ano", "ne"),
    "da": ("ja", "nej"),
    "el": ("ναι|εντάξει", "όχι|οχι"),
    "fa": ("بله|آره", "نه|خیر"),
    "fi": ("kyllä|joo", "ei"),
    "he": ("כן", "לא"),
    "hi": ("हाँ|हां|जी हाँ", "नहीं"),
    "hr": ("da", "ne"),
    "hu": ("igen", "nem"),
    "id": ("iya", "tidak|jangan"),
    "it": ("sì|va bene|certo|d'accordo|procedi|invialo", "no|meglio di no|annulla"),
    "ja": ("はい|うん|お願いします", "いいえ|やめて|キャンセル"),
    "ko": ("네|예|응", "아니요|아니오|아니|취소"),
    "ms": ("boleh", "tidak|jangan"),
    "nl": ("ja(?: hoor| graag)?|doe maar|akkoord", "nee|liever niet|niet doen"),
    "no": ("ja", "nei"),
    "pl": ("tak|zgoda|wyślij", "nie|anuluj"),
    "ro": ("da", "nu"),
    "sk": ("áno", "nie"),
    "sv": ("ja", "nej"),
    "th": ("ใช่|ตกลง", "ไม่"),
    "tr": ("evet|tamam", "hayır|iptal"),
    "uk": ("так|гаразд", "ні|скасуй"),
    "vi": ("vâng|đồng ý", "không"),
}
COURTESY = "per favore|grazie|alsjeblieft|bedankt|proszę|dziękuję|lütfen|teşekkürler|будь ласка|дякую|tack|takk|kiitos"
UNCLEAR = {
    "cs": "no|ja|tak",  # "Well" or "yeah", "I", and "so".
    "da": "tak|da",
    "fi": "ja|no",
    "hr": "ja|no",
    "id": "tak",
    "it": "da",
    "ja": "ano",
    "ms": "tak",
    "nl": "nu",
    "no": "da",
    "pl": "no|ja|da",
    "sk": "no|ja|tak",
    "sv": "nu|da",
    "tr": "ne|da",
}
"""What is yes or no elsewhere, and something else in these."""

THANKS = (
    "grazie(?: mille| tante)?|bedankt|dank ?(?:je|u)(?: ?wel)?|dziękuję(?: bardzo)?|dzięki|teşekkür(?:ler| ederim)"
    "|дякую|děkuji|tack så mycket|takk|kiitos|köszönöm|mulțumesc|ευχαριστώ|terima kasih|cảm ơn|شكرا|شكراً|תודה"
    "|(?:どうも)?ありがとう(?:ございます|ございました)?|감사합니다|고마워요?|धन्यवाद|ขอบคุณ(?:ครับ|ค่ะ)?"
)

# "Remind me", and words that make it more than "remind me what that was".
REMIND_ME = (
    r"przypomnij|przypomnisz|hatırlat(?:ır mısın)?\b|нагадай|připomeň|pripomeň|påminn mig|minn meg|mind mig|muistuta"
    "|emlékeztess|amintește-mi|θύμισ[εέ]|ingatkan|nhắc (?:tôi|mình|em|anh)|ذكرني|یادآوری کن|תזכירי? לי|याद दिला"
    "|リマインド|リマインダーを|思い出させて|起こして|리마인드|알림 ?(?:설정|맞춰)|깨워|เตือน(?:ฉัน|ผม)"
)
WHEN = (
    r"\d|jutro|yarın|завтра|zítra|zajtra|i ?morgon|i morgen|huomenna|holnap|mâine|αύριο|besok|ngày mai|غدا|فردا|מחר"
    "|बजे|明日|[時分]後?に|내일|พรุ่งนี้"
)

# Stems, by which an answer is suspected of telling of a reminder or of a longer list.
REMINDING = (
    "ricord|promemoria|herinner|przypom|hatırlat|нагад|напомн|připom|pripom|påmin|minde dig|muistut|emlékeztet|reamint"
    "|υπενθ|θυμίσ|ingat|nhắc|ذكير|أذكر|ذكرني|یادآور|זכיר|תזכור|याद दिला|रिमाइंडर|リマイン|思い出させ|리마인|알림|เตือน"
)
ADDED = (
    "aggiunt|toegevoegd|doda[łn]|ekle[dn]|дода[влн]|přida[ln]|la(?:gt|de) till|tilføjet|lisä(?:si|tt)|hozzáad|adăugat"
    "|πρόσθεσα|(?:di|me)n?t?ambahkan|đã thêm|أضفت|הוספתי|जोड़ दि|追加しました|추가했"
)
LIST = "list|liśc|lijst|списк|список|seznam|λίστα|daftar|danh sách|قائمة|רשימ|सूची|लिस्ट|リスト|목록|리스트"
