"""Chinese words for secrets."""

from core.language.secrets import SecretWords

WORDS = SecretWords(
    labels={
        "phrase": "助记词|助記詞",
        "password": "密码|密碼|口令",
        "code": "(门禁|門禁|验证|驗證)[码碼]",
        "key": "密钥|密鑰|令牌",
        "card": "卡号|卡號",
    },
    statements=(
        r"(密码|密碼|口令)(是|为|為|[:：])\s?(?P<value>"
        r"((?![的了不很太什么麼多少我你他她是个個吗嗎和在用要一])[\u4e00-\u9fff]){4,8})([。！，]|$)",
    ),
    change_verbs="修改 更改 重置 忘记 忘了 找回",
)
