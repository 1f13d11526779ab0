"""Places that the time zone database does not name, or names in a way that nobody types."""

PLACES = {
    "Africa/Cairo": "Alexandria, Giza",
    "Africa/Casablanca": "Rabat, Marrakesh, Marrakech, Fez",
    "Africa/Dar_es_Salaam": "Dodoma, Zanzibar",
    "Africa/Johannesburg": "Cape Town, Durban, Pretoria",
    "Africa/Lagos": "Abuja, Kano, Ibadan",
    "Africa/Nairobi": "Mombasa",
    "America/Argentina/Buenos_Aires": "Argentina, Rosario",
    "America/Bogota": "Medellin, Cali, Cartagena",
    "America/Chicago": "US Central, Houston, Dallas, Austin, San Antonio, Fort Worth, Minneapolis, Milwaukee, "
    "Nashville, Memphis, New Orleans, St Louis, Saint Louis, Kansas City, Oklahoma City, Omaha, Texas, Illinois",
    "America/Denver": "Salt Lake City, Albuquerque, El Paso, Boulder, Colorado, Utah",
    "America/Edmonton": "Calgary, Alberta",
    "America/Guayaquil": "Quito, Ecuador",
    "America/Halifax": "Atlantic, Nova Scotia",
    "America/Los_Angeles": "US Pacific, West Coast, LA, SF, San Francisco, San Diego, San Jose, Oakland, Sacramento, "
    "Seattle, Portland, Las Vegas, California, Oregon, Nevada",
    "America/Mexico_City": "Guadalajara, Puebla",
    "America/New_York": "US Eastern, East Coast, NY, NYC, New York City, Brooklyn, Boston, Philadelphia, DC, "
    "Washington DC, Washington, Baltimore, Pittsburgh, Atlanta, Miami, Orlando, Tampa, Charlotte, Raleigh, "
    "Cleveland, Columbus, Cincinnati, Florida, New Jersey, Massachusetts, Ohio, Virginia",
    "America/Phoenix": "Tucson, Arizona",
    "America/Santiago": "Chile",
    "America/Sao_Paulo": "Rio, Rio de Janeiro, Brasilia, Belo Horizonte, Curitiba, Porto Alegre",
    "America/Toronto": "Ottawa, Montreal, Quebec, Quebec City, Ontario",
    "Asia/Almaty": "Astana, Kazakhstan",
    "Asia/Bangkok": "Chiang Mai, Phuket",
    "Asia/Dhaka": "Chittagong",
    "Asia/Dubai": "UAE, Abu Dhabi, Sharjah",
    "Asia/Ho_Chi_Minh": "Ho Chi Minh City, Hanoi, Da Nang",
    "Asia/Jakarta": "Surabaya, Bandung, Medan",
    "Asia/Jerusalem": "Tel Aviv, Haifa",
    "Asia/Karachi": "Lahore, Islamabad, Rawalpindi, Faisalabad, Peshawar",
    "Asia/Kolkata": "Indian, Mumbai, Bombay, Delhi, New Delhi, Bangalore, Bengaluru, Hyderabad, Chennai, Pune, "
    "Ahmedabad, Jaipur, Lucknow, Surat, Kochi, Goa, Gurgaon, Noida",
    "Asia/Kuala_Lumpur": "Malaysia, Penang",
    "Asia/Makassar": "Bali, Denpasar",
    "Asia/Manila": "Cebu, Davao, Quezon City",
    "Asia/Nicosia": "Cyprus",
    "Asia/Qatar": "Doha",
    "Asia/Riyadh": "Jeddah, Mecca, Medina",
    "Asia/Seoul": "Korea, South Korea, Busan, Incheon",
    "Asia/Shanghai": "China, Beijing, Shenzhen, Guangzhou, Chengdu, Wuhan, Hangzhou, Nanjing, Tianjin, Xian",
    "Asia/Tashkent": "Uzbekistan",
    "Asia/Tehran": "Mashhad, Isfahan",
    "Asia/Tokyo": "Osaka, Kyoto, Yokohama, Nagoya, Sapporo, Fukuoka",
    "Asia/Yangon": "Myanmar, Burma",
    "Australia/Brisbane": "Gold Coast, Cairns",
    "Europe/Amsterdam": "Holland, The Netherlands, Rotterdam, The Hague, Utrecht, Eindhoven",
    "Europe/Athens": "Eastern European, Thessaloniki",
    "Europe/Berlin": "Central European, Germany, German, Munich, München, Hamburg, Frankfurt, Cologne, Köln, "
    "Stuttgart, Düsseldorf, Leipzig, Dresden, Hanover, Nuremberg, Bremen, Bonn",
    "Europe/Brussels": "Antwerp, Ghent",
    "Europe/Bucharest": "Cluj",
    "Europe/Dublin": "Irish, Cork, Galway",
    "Europe/Istanbul": "Turkey, Türkiye, Ankara, Izmir, Antalya",
    "Europe/Kyiv": "Ukraine, Kharkiv, Lviv, Odesa",
    "Europe/Lisbon": "Portugal, Porto",
    "Europe/London": "UK, United Kingdom, Britain, Great Britain, British, England, Scotland, Wales, Manchester, "
    "Birmingham, Liverpool, Leeds, Bristol, Sheffield, Newcastle, Oxford, Cambridge, Edinburgh, Glasgow, Cardiff",
    "Europe/Madrid": "Spain, Barcelona, Valencia, Seville, Malaga, Bilbao",
    "Europe/Moscow": "St Petersburg, Saint Petersburg, Kazan",
    "Europe/Oslo": "Bergen",
    "Europe/Paris": "Lyon, Marseille, Toulouse, Bordeaux, Lille, Nantes, Strasbourg",
    "Europe/Prague": "Czechia, Brno",
    "Europe/Rome": "Milan, Naples, Turin, Florence, Venice, Bologna",
    "Europe/Stockholm": "Gothenburg, Malmö",
    "Europe/Vienna": "Graz, Salzburg",
    "Europe/Warsaw": "Krakow, Wroclaw, Gdansk, Poznan",
    "Europe/Zurich": "Geneva, Basel, Bern, Lausanne",
    "Pacific/Auckland": "New Zealand, NZ, Wellington, Christchurch",
}


# Large cities that have no zone of their own, and so no name in CLDR.
FOREIGN_NAMES = {
    name: english
    for english, names in {
        "Barcelona": "Barcelone, Барселона, 巴塞罗那",
        "Beijing": "Peking, Pekín, Pékin, Pequim, Пекин, 北京, 深圳, 广州, 成都, 杭州, 南京, 武汉",
        "Cologne": "Colonia, Colônia, Кёльн",
        "Geneva": "Genf, Ginebra, Genève, Genebra, Женева, 日内瓦",
        "Hamburg": "Hamburgo, Hambourg, Гамбург",
        "Milan": "Mailand, Milano, Milão, Милан, 米兰",
        "Moscow": "Москву, Москве",
        "Munich": "Muenchen, Munique, Мюнхен, 慕尼黑",
        "Nuremberg": "Nürnberg, Hannover, Koeln",
        "San Francisco": "São Francisco, Сан-Франциско, 旧金山",
        "Seville": "Sevilla, Sevilha",
        "St Petersburg": "Sankt Petersburg, Санкт-Петербург, Петербург, Питер, СПб, Казань, Нижний Новгород, МСК",
    }.items()
    for name in names.split(", ")
}
