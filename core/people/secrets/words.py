"""The words by which people name a secret, state it and ask for it, in many languages. All are in lower case."""

from typing import Literal

Kind = Literal["password", "phrase", "code", "key", "card"]

_LOCKED = (
    "door|gate|alarm|lock|padlock|safe|garage|entry|entrance|access|security|building|unlock|recovery|backup|keypad"
    "|lock ?box|key ?box|locker|wi-?fi|wlan|verification|2fa|secret|phone|sim|bike|suitcase|voicemail"
)

# Regular expressions. One that is in a script with spaces is matched from the start of a word to its end.
LABELS: dict[Kind, tuple[str, ...]] = {
    "phrase": (
        "(?:seed|recovery|secret|backup) (?:phrase|words)|mnemonic phrase|pass ?phrase",
        "frase (?:semilla|de recuperaci[oó]n|de recupera[cç][aã]o)|phrase (?:secrète|de récupération)|сид-фраз\\w*",
    ),
    "password": (
        "pass ?words?|passwd|pwd|pw|(?:wi-?fi|wlan|network|wpa2?)[ -](?:key|pass|schlüssel)|\\w+_pass(?:word)?",
        "\\w*passwort|\\w*kennwort|\\w*wachtwoord|paswoord|contrase[nñ]as?|clave|mots? de passe|mdp|senhas?",
        "palavra[ -]passe|parola d'ordine|has[lł](?:o|a|em)|[sş]ifre\\w{0,5}|parola\\w{0,4}|парол\\w{1,2}",
        "\\w*salasana\\w{0,3}(?: on)?|\\w*lösenord(?:et)?|\\w*passord(?:et)?|adgangskoden?|kodeord(?:et)?|heslo",
        "jelsz(?:ó|av\\w+)|lozink[aeu]|kata sandi|kata laluan|mật khẩu|κωδικ\\w+ πρόσβασης|ה?סיסמ[הא]|رمز عبور|گذرواژه",
        "密码|密碼|口令|パスワード|비밀 ?번호|비번|패스워드|암호|كلمة (?:ال)?(?:مرور|سر)|باسورد|पासवर्ड",
    ),
    "code": (
        "pin(?:[ -]?(?:code|number|nummer|kod\\w*))?|puk|cvv2?|cvc|pass ?code|combination|(?:lock|safe|locker) combo",
        f"(?:{_LOCKED})[ -]?(?:code|pin)|code (?:for|to|of|on|at) (?:\\w+ ){{0,2}}(?:{_LOCKED}|house|flat|office)",
        "(?:\\w*tür|tor|zugangs|tresor|garagen|zahlen|schloss|sicherheits|entsperr|alarm)-?(?:code|kombination)",
        "geheimzahl|code (?:für|vom|von|der|des) (?:\\w+ )?(?:\\w*tür|\\w*tor|tresor|garage|alarm\\w*|\\w*schloss)",
        "(?:\\w*deur|toegangs|kluis|poort|cijfer)code|code (?:van|voor) (?:\\w+ )?(?:\\w*deur|kluis|alarm|poort|slot)",
        "c[oó]digo (?:de|del|da|do) (?:la |el )?(?:puerta|portal|alarm[ae]|acces+o|acesso|caja fuerte|garaje|candado"
        "|porta|port[aã]o|cofre|seguri?\\w+|desbloque\\w+|entrada|pr[eé]dio)|nip",
        "digicode|code (?:secret|confidentiel|(?:de |du |d['’])(?:la |l['’]|ma |mon )?(?:porte|portail|alarme|entrée"
        "|accès|immeuble|coffre|cadenas|carte|garage))",
        "codice (?:segreto|(?:del|della|di) (?:porta|portone|cancello|cassaforte|accesso|sblocco)|dell['’]allarme)",
        "kod (?:do|od) (?:drzwi|bramy|domofonu|klatki|alarmu|sejfu|furtki)|kod dost[eę]pu|(?:kap[ıi]|alarm|kasa) kodu",
        "п[иі]н(?:[ -]?код\\w?)?|код (?:от |від |для )?(?:двер|домофон|сейф|подъезд|під['’ʼ]їзд|вор[оі]т|замк|доступ"
        "|сигнал)\\w*",
        "暗証番号|(?:ドア|玄関|金庫|ロック|解除)の?(?:コード|番号)|(?:门禁|門禁|验证|驗證)[码碼]",
        "핀 ?번호|출입 ?(?:코드|번호)",
        "الرقم السري|الرمز السري|رقم سري|رمز (?:الباب|الدخول|القفل|الخزنة|المرور)|पिन|(?:दरवाज़?े|ताले|गेट|तिजोरी) का कोड",
    ),
    "key": (
        "(?:api|secret|private|access|licen[cs]e|recovery|encryption|product)[ _-]?(?:key|schlüssel|sleutel)|token",
        "\\w+_(?:key|token|secret)|client secret|(?:clé|chave|chiave|klucz|ключ) (?:d['’]|de |da )?api|api[ -]ключ",
        "api anahtar\\w*|密钥|密鑰|令牌|apiキー|トークン|api ?키|토큰|токен|مفتاح api",
    ),
    "card": (
        "(?:credit |debit )?card number|(?:credit|debit) card|\\w*kartennummer|kaartnummer",
        "numer karty|kart numaras\\w+",
        "n[uú]m[eé]ro (?:de|do|della) (?:la |mi |ma |meu )?(?:tarjeta|carte|cart[aã]o|carta)|номер карт\\w+",
        "卡号|卡號|カード番号|카드 ?번호|رقم البطاقة|कार्ड नंबर",
    ),
}


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# What stands between a label and its value.
COPULAS = _set("is was are 's ist lautet war es era est c'est é è to jest brzmi luidt это це هي هو")
CHANGE_VERBS = _set("changed change set reset updated switched")
ADVERBS = _set("now still just actually currently simply jetzt nun ahora maintenant agora ora adesso nu teraz теперь")

OWNERS = _set("""
    my our the his her their mein meine unser unsere das der die mi nuestra nuestro la el mon ma notre le minha meu
    nossa nosso a o il mia mio mijn onze ons het de moje mój nasze мой наш мій
""")

# Words that carry a sentence, and so are neither a password nor what one is for.
GRAMMAR = COPULAS | ADVERBS | OWNERS | _set("""
    an and or but so if as at by for from in into of off on onto out over under up with without about after before
    behind below inside near next not no never always also too very really quite pretty it its this that these those
    there here i me you your we us he she they them be been being has have had do does did will would can could should
    must may might something anything nothing everything somewhere what which who why how when where same one all any
    isn't wasn't doesn't don't it's that's than then only again already either both such more most less like
    ein eine einen dem den des im am auf aus bei für mit nach von vom zu zum zur und oder aber nicht kein sehr ich du
    es dein noch schon immer hier dort da wie un una los las del al en con por para que y muy tu su sin ya lo está
    une les du au aux dans sur sous avec pour et ou pas très trop ton votre je um uma do dos na nos em com não muito
    e sua seu di della dello nel nella sul sulla per non molto troppo che een van voor op met niet te erg je jouw
    w z od dla nie bardzo za się ve bir bu çok için değil от для на в к не и очень від до і дуже
""")  # fmt: skip

# What people say of a password, other than what it is.
REMARKS = _set("""
    wrong right correct incorrect invalid valid weak strong long short easy hard simple complex difficult secure
    insecure safe unsafe secret private public good bad great fine ok okay new old different empty blank unknown
    lost gone forgotten stolen broken written hidden known case sensitive case-sensitive optional mandatory necessary
    important terrible awful horrible stupid silly dumb ridiculous annoying missing working failing expiring changing
    unique random common obvious enough better best worse worst ready due down dead obsolete useless impossible
    available visible temporary permanent default null none true false string str text required tricky rubbish
    downstairs upstairs online offline outside everywhere nowhere elsewhere mine yours ours theirs lowercase uppercase
    numeric alphanumeric characters digits letters today tomorrow yesterday unchanged key crucial essential everything
    falsch richtig sicher unsicher schwach stark lang kurz neu alt abgelaufen weg geheim leer einfach ungültig
    kompliziert vergessen gesperrt geändert erforderlich wichtig incorrecta correcta segura insegura débil fuerte larga
    corta nueva fácil difícil secreta obligatoria importante inválida faible fort court expiré perdu faux bon mauvais
    nouveau facile difficile compliqué obligatoire invalide sécurisé incorreta errada fraca forte longa curta nova
    obrigatória sbagliata errata scaduta debole lunga corta sicura nuova segreta obbligatoria fout verkeerd onjuist zwak
    sterk kort nieuw oud verlopen veilig kwijt makkelijk błędne złe słabe silne długie krótkie nowe stare trudne łatwe
    nieprawidłowe bezpieczne tajne podstawa yanlış doğru zayıf güçlü uzun kısa yeni eski kolay zor gerekli hatalı
    неверный неправильный слабый сложный простой старый новый секрет важно невірний слабкий складний
""")  # fmt: skip

# After a label, these make it the name of something else.
OTHER_THINGS = _set("""
    manager managers hint hints policy policies reset resets field fields length strength rule rules requirement
    requirements protection protected generator prompt page form screen file hash hashing recovery expiry expiration
    expires change changes security sharing limit count counts usage budget price cost holder pad reader app bill debt
    balance
""")  # fmt: skip

# Names that have a password's shape.
NAMES = _set("""
    wi-fi wifi wlan 1password lastpass keepass keepassxc bitwarden nordpass iphone ipad icloud imac macbook macos ios
    github gitlab paypal linkedin youtube tiktok whatsapp ebay playstation ps4 ps5 wpa2 wpa3 oauth2 sha256 sha-256 utf-8
    base64 argon2 argon2id pbkdf2 windows10 windows11 office365 mysql postgresql mongodb openai chatgpt wordpress
    onedrive javascript typescript fritz!box 5ghz 2.4ghz gmail google netflix amazon facebook instagram email e-mail
    root admin router android windows apple
""")  # fmt: skip

UNITS = _set("""
    characters chars digits times days hours minutes seconds years months tokens words attempts users people bit bits
    bytes zeichen caracteres caractères caratteri tekens znaków karakter символов символів euros dollars
""")  # fmt: skip

# With a label and what it is for, these make up the whole of a request to be shown a secret.
ASKING = _set("""
    what what's whats which tell show give remind need forgot remember know
    was wie welches sag sage zeig zeige nenn cuál cual qué dime dame muéstrame recuérdame quel quelle quoi donne-moi
    rappelle-moi dis-moi qual diga mostre dimmi cos'è wat geef jakie jaki podaj pokaż ne nedir neydi kaç kaçtı söyle
    göster какой какая каков скажи напомни покажи який яка нагадай ما ماهي ماهو شو ايش क्या बताओ बताइए
""")  # fmt: skip
COURTESIES = _set("""
    please pls hey hi ok okay bethink again note new current changed set reset updated keep mind btw fyi
    bitte mir nochmal neue neues favor nueva nouveau moi qu'est-ce mesmo nova nuova ook alweer nieuwe mi mam nowe benim
    bizim lütfen yeni мне у меня нас пожалуйста новый мені мене будь ласка новий الخاصة الخاص بي لي
    मेरा मेरी हमारा का की है था
""")  # fmt: skip

# The same for scripts whose words are joined, where they are cut out wherever they stand.
JOINED_ASKING = "是什么|是什麼|是多少|是啥|什么|多少|告诉我|告訴我|教えて|何|なん|なに|뭐\\w*|무엇\\w*|알려\\w*"
JOINED_GRAMMAR = (
    "我们|我們|我|的|请问|请|来着|是|吗|呢|啊|记住|私|僕|わたし|うち|ください|でしたか|でした|ですか|です|だっけ|っけ|の|は|を"
    "|(?<!\\w)(?:내|제|나의|우리|좀|줘|[이가은는을를의])(?!\\w)|입니다|이야|(?<!\\w)야"
)
