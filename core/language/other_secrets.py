"""The words for secrets in languages that have no folder."""

from core.language.secrets import SecretWords

WORDS = SecretWords(
    labels={
        "password": r"\w{0,24}wachtwoord|paswoord|parola d'ordine|has[lł](o|a|em)|[sş]ifre\w{0,5}|parola\w{0,4}"
        r"|\w{0,24}salasana\w{0,3}( on)?|\w{0,24}lösenord(et)?|\w{0,24}passord(et)?|adgangskoden?|kodeord(et)?|heslo"
        r"|jelsz(ó|av\w+)|lozink[aeu]|kata sandi|kata laluan|mật khẩu|κωδικ\w+ πρόσβασης|ה?סיסמ[הא]"
        "|رمز عبور|گذرواژه|パスワード|비밀 ?번호|비번|패스워드|암호|كلمة (ال)?(مرور|سر)|باسورد"
        "|पासवर्ड|পাসওয়ার্ড|รหัสผ่าน|nenosiri",
        "code": r"(\w{0,24}deur|toegangs|kluis|poort|cijfer)code|code (van|voor) (\w+ )?(\w{0,24}deur|kluis|alarm|poort"
        "|slot)|codice (segreto|(del|della|di) (porta|portone|cancello|cassaforte|accesso|sblocco)"
        "|dell['’]allarme)|kod (do|od) (drzwi|bramy|domofonu|klatki|alarmu|sejfu|furtki)|kod dost[eę]pu"
        r"|(kap[ıi]|alarm|kasa) kodu|пін([ -]?код\w?)?|код (від |для )?(двер|домофон|сейф|під['’ʼ]їзд"
        r"|воріт|замк|сигнал)\w*|暗証番号|(ドア|玄関|金庫|ロック|解除)の?(コード|番号)|핀 ?번호"
        "|출입 ?(코드|번호)|الرقم السري|الرمز السري|رقم سري|رمز (الباب|الدخول|القفل|الخزنة|المرور)|पिन"
        "|(दरवाज़?े|ताले|गेट|तिजोरी) का कोड",
        "key": r"(chiave|klucz) api|api anahtar\w*|apiキー|トークン|api ?키|토큰|مفتاح api",
        "card": r"kaartnummer|numer karty|kart numaras\w+|numero della carta|カード番号|카드 ?번호|رقم البطاقة"
        "|कार्ड नंबर",
    },
    copulas="è jest brzmi luidt це هي هو är er adalah ialah este là είναι",
    adverbs="ora adesso nu teraz",
    owners="il mia mio mijn onze ons het de moje mój nasze мій",
    grammar="""
        di della dello nel nella sul sulla per non molto troppo che een van voor op met niet te erg je jouw w z
        od dla nie bardzo za się ve bir bu çok için değil від до і дуже
    """,
    remarks="""
        sbagliata errata scaduta debole lunga corta sicura nuova segreta obbligatoria fout verkeerd onjuist zwak
        sterk kort nieuw oud verlopen veilig kwijt makkelijk błędne złe słabe silne długie krótkie nowe stare
        trudne łatwe nieprawidłowe bezpieczne tajne podstawa yanlış doğru zayıf güçlü uzun kısa yeni eski kolay
        zor gerekli hatalı невірний слабкий складний
    """,
    units="caratteri tekens znaków karakter символів",
    asking="""
        dimmi cos'è wat geef jakie jaki podaj pokaż ne nedir neydi kaç kaçtı söyle göster який яка нагадай ما
        ماهي ماهو شو ايش क्या बताओ बताइए
    """,
    courtesies="""
        nuova ook alweer nieuwe mi mam nowe benim bizim lütfen yeni мені мене будь ласка новий الخاصة الخاص بي
        لي मेरा मेरी हमारा का की है था
    """,
)
