-- `terms` holds every text's words as English reads them. `stems` adds what the text's own language makes of them: each
-- stem after its language's mark, as in "ger:katz", and each accented word without its accents.

CREATE FUNCTION stems_of(body text) RETURNS tsvector LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    RETURN NULL;  -- Until the columns are there. What is stored already is stemmed in the background.
END $$;

ALTER TABLE messages ADD stems tsvector GENERATED ALWAYS AS (CASE WHEN searchable THEN stems_of(text) END) STORED;
ALTER TABLE memories ADD stems tsvector GENERATED ALWAYS AS (stems_of(title || ' ' || text)) STORED;
ALTER TABLE message_passages ADD stems tsvector;
CREATE INDEX messages_by_stem ON messages USING gin (stems) WITH (gin_pending_list_limit = 128) WHERE stems IS NOT NULL;
CREATE INDEX memories_by_stem ON memories USING gin (stems) WITH (gin_pending_list_limit = 128) WHERE stems IS NOT NULL;
CREATE INDEX message_passages_by_stem ON message_passages USING gin (stems) WITH (gin_pending_list_limit = 128)
WHERE stems IS NOT NULL;

-- The newest rows that are still to be indexed again; null when none is.
ALTER TABLE scopes ADD stale_message_id bigint, ADD stale_memory_id bigint;
UPDATE scopes s SET stale_message_id = newest FROM (SELECT scope_id, max(id) AS newest FROM messages GROUP BY 1) m
WHERE m.scope_id = s.id;
UPDATE scopes s SET stale_memory_id = newest FROM (SELECT scope_id, max(id) AS newest FROM memories GROUP BY 1) m
WHERE m.scope_id = s.id;

-- In lower case, as it is typed on a keyboard that lacks the accents. The Russian short i is a letter of its own.
CREATE FUNCTION unaccented(body text) RETURNS text LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    IF octet_length(body) = length(body) THEN
        RETURN lower(body);
    END IF;
    body := replace(normalize(lower(body), NFD), U&'\0438\0306', U&'\0439');
    body := translate(regexp_replace(body, '[\u0300-\u036f\u00ad]', '', 'g'), 'øłđıς', 'oldiσ');
    RETURN normalize(replace(replace(replace(body, 'ß', 'ss'), 'œ', 'oe'), 'æ', 'ae'), NFC);
END $$;

-- The languages that a text shows signs of, English aside: by its scripts, and by small words that English lacks.
-- It returns null for a text in Latin letters that shows no language at all.
CREATE FUNCTION languages_of(body text) RETURNS text[] LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    opening CONSTANT text := left(body, 2000);
    said CONSTANT tsvector := strip(to_tsvector('simple', unaccented(opening)));
    english CONSTANT integer := length(said) - length(ts_delete(said,
        '{the,and,of,to,for,with,from,about,is,are,were,be,have,had,would,can,not,i,my,we,our,you,your,she,it,they,
          this,that,what,how,at,on}'::text[]));
    shown text[];
BEGIN
    shown := ARRAY(
        SELECT name FROM (
            SELECT name, signs, max(signs) OVER () AS most FROM (VALUES
                ('german', '{der,das,dem,den,des,ein,eine,einen,einem,einer,und,oder,ist,sind,nicht,ich,mein,meine,
                             meinen,meinem,meiner,wir,unser,unsere,mit,von,zu,zum,zur,im,auf,aus,bei,nach,fur,uber,
                             habe,haben,sich,sie,auch,wird,wurde,dass,wie,mir,mich}'::text[]),
                ('spanish', '{el,la,los,las,un,una,y,de,del,al,en,con,por,para,es,esta,que,mi,mis,su,sus,se,lo,yo,muy,
                              pero,tengo,fue,como,nos}'),
                ('french', '{le,la,les,un,une,des,du,de,et,au,aux,en,dans,sur,avec,est,sont,ne,pas,je,j,l,mon,ma,mes,
                             nous,il,elle,ce,que,qui,qu,se,suis}'),
                ('portuguese', '{o,os,um,uma,e,de,da,dos,das,em,na,nas,nos,ao,com,por,para,que,nao,eu,meu,minha,seu,
                                 sua,se,foi,tenho,muito,esta}'),
                ('italian', '{il,lo,la,gli,le,un,una,di,del,della,nel,nella,che,non,sono,ho,mio,mia,con,e,si,alla}'),
                ('dutch', '{het,een,de,en,van,ik,mijn,niet,op,voor,dat,zijn,heb,naar,ook,wij,ons,te}'),
                ('swedish', '{och,att,det,jag,inte,ett,som,pa,av,ar,mitt,har,med,vi}'),
                ('danish', '{og,det,jeg,ikke,som,pa,af,til,er,mit,har,med,vi}'),
                ('norwegian', '{og,det,jeg,ikke,som,pa,av,til,er,mitt,har,med,vi}'),
                ('finnish', '{ja,ei,etta,oli,olen,ovat,mina,minun,minulla,mutta,kun,myos,tama,joka}'),
                ('hungarian', '{az,egy,hogy,nem,meg,vagy,csak,nekem,volt,es,van}'),
                ('turkish', '{ve,bir,bu,icin,ile,benim,cok,daha,olarak,gibi,olan,ama,degil,var}'),
                ('romanian', '{si,de,la,cu,este,sunt,din,pe,nu,mea,meu,pentru,fost,mai,lui,un}'),
                ('indonesian', '{yang,dan,di,saya,aku,tidak,ini,itu,dengan,untuk,dari,ke,adalah}')
            ) lists (name, words), LATERAL (SELECT length(said) - length(ts_delete(said, words)) AS signs) counted
        ) scored
        WHERE signs > 0 AND (signs * 2 >= most OR signs > 3) AND (signs * 3 > english + 1 OR signs > 3)
        ORDER BY signs DESC, name LIMIT 4
    );
    IF octet_length(body) > length(body) THEN
        shown := shown || ARRAY(
            SELECT name FROM (VALUES
                ('russian', '[\u0400-\u04ff]'), ('greek', '[\u0386-\u03ce]{3}'), ('arabic', '[\u0621-\u064a]'),
                ('hindi', '[\u0900-\u097f]'), ('armenian', '[\u0531-\u0587]'), ('tamil', '[\u0b80-\u0bff]'),
                ('turkish', '[ığşİ]'), ('romanian', '[șț]'), ('german', 'ß')
            ) scripts (name, letters) WHERE left(body, 50000) ~ letters AND name <> ALL(shown)
        );
    END IF;
    RETURN CASE WHEN shown <> '{}' OR english > 0 OR opening !~ '[A-Za-z]' THEN shown END;
END $$;

-- A text's marked stems in one language: none for a stop word, or if this server lacks the language.
CREATE FUNCTION stems_in(body text, language text) RETURNS text[] LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    config CONSTANT regconfig := (SELECT min(oid) FROM pg_ts_config WHERE cfgname = language::name);
    plain CONSTANT text := unaccented(body);
    stems text := array_to_string(tsvector_to_array(to_tsvector(config, normalize(body, NFC))), ' ');
BEGIN
    -- Stemmers go by accents, so a word has another stem when it is typed without them.
    IF stems <> '' AND plain <> lower(body) THEN
        stems := stems || ' ' || array_to_string(tsvector_to_array(to_tsvector(config, plain)), ' ');
    END IF;
    RETURN ARRAY(
        SELECT DISTINCT left(language, 3) || ':' || stem FROM unnest(string_to_array(unaccented(stems), ' ')) stem
        WHERE octet_length(stem) BETWEEN 1 AND 60
    );
END $$;

-- A few words that show no language are stemmed in the likeliest ones. A bare mark says that a language was shown.
CREATE OR REPLACE FUNCTION stems_of(body text) RETURNS tsvector LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    shown CONSTANT text[] := languages_of(body);
    stems text[] := '{}';
    has_accents boolean := false;
    language text;
BEGIN
    body := left(body, 50000);
    IF octet_length(body) > length(body) THEN
        has_accents := unaccented(body) <> lower(body);
    END IF;
    FOREACH language IN ARRAY coalesce(
        shown, CASE WHEN length(body) <= 200 THEN '{german,spanish,french,portuguese}'::text[] ELSE '{}' END
    ) LOOP
        IF shown IS NOT NULL OR has_accents THEN
            stems := stems || (left(language, 3) || ':');
        END IF;
        stems := stems || stems_in(body, language);
    END LOOP;
    IF has_accents THEN
        stems := stems || ARRAY(
            SELECT term FROM unnest(tsvector_to_array(
                ts_delete(terms_of(unaccented(body)), tsvector_to_array(terms_of(body)))
            )) term WHERE octet_length(term) <= 60
        );
    END IF;
    RETURN CASE WHEN stems <> '{}' THEN array_to_tsvector(stems[:15000]) END;  -- A tsvector holds a megabyte.
END $$;

CREATE FUNCTION stemmed_languages() RETURNS text[] LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT '{german,spanish,french,portuguese,italian,dutch,swedish,danish,norwegian,finnish,hungarian,turkish,
             romanian,indonesian}'::text[]
$$;

-- A query for any one of these lexemes. Each is quoted as a tsvector quotes it, which tsquery reads back unchanged.
CREATE FUNCTION any_of(lexemes text[]) RETURNS tsquery LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    RETURN (
        SELECT string_agg(DISTINCT array_to_tsvector(ARRAY[lexeme])::text, ' | ') FROM unnest(lexemes) lexeme
        WHERE lexeme <> ''
    )::tsquery;
END $$;

-- Each term of a search, with the words that it was made from. A pair of ideographs has none.
CREATE FUNCTION words_by_term(words text) RETURNS TABLE (term text, word text)
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    RETURN QUERY
    SELECT made, min(typed) FROM unnest(tsvector_to_array(terms_of(words))) made
    LEFT JOIN unnest(tsvector_to_array(to_tsvector('simple', normalize(words, NFC)))) typed
    ON made = (ts_lexize('english_stem', typed))[1] GROUP BY made;
END $$;

-- A term, and its word without accents.
CREATE FUNCTION plain_forms(term text, word text) RETURNS text[] LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    RETURN ARRAY[term] || ts_lexize('english_stem', unaccented(word));
END $$;

-- The terms of a Romance noun's plural or singular, where that is more than an added "s".
CREATE FUNCTION other_numbers(word text) RETURNS text[] LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT ARRAY(
        SELECT unnest(ts_lexize('english_stem', left(word, -length(ending)) || other))
        FROM (VALUES ('z', 'ces'), ('al', 'ais'), ('al', 'aux'), ('el', 'eis'), ('au', 'aux'), ('ao', 'oes'),
                     ('ao', 'aes'), ('m', 'ns')) numbers (singular, plural),
             LATERAL (VALUES (singular, plural), (plural, singular)) endings (ending, other)
        WHERE length(word) > length(ending) + 1 AND right(word, length(ending)) = ending
    )
$$;

-- A query for a text that has all of the words, in any form that the text's own language gives them.
-- Romance stemmers take "hermana" for "hermano" and "casa" for "caso", so they serve only for verbs.
CREATE FUNCTION all_words(words text) RETURNS tsquery LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    RETURN (
        WITH asked AS MATERIALIZED (SELECT word, plain_forms(term, word) AS plain FROM words_by_term(words))
        SELECT string_agg(query, ' | ') FROM (
            SELECT string_agg('(' || any_of(plain)::text || ')', ' & ') AS query FROM asked
            UNION ALL
            SELECT any_of(ARRAY[left(language, 3) || ':'])::text || ' & ' || string_agg('(' || any_of(plain || CASE
                WHEN language <> ALL('{spanish,french,portuguese,italian,romanian}') THEN stems
                WHEN unaccented(word) ~ '.{4}(ar|er|ir|ndo)$' THEN stems
                ELSE other_numbers(unaccented(word))
            END)::text || ')', ' & ')
            FROM (SELECT DISTINCT unnest(stemmed_languages() || languages_of(words)) AS language) languages, asked,
                 stems_in(word, language) stems
            WHERE EXISTS (SELECT FROM pg_ts_config WHERE cfgname = language::name)
            AND (word IS NULL OR stems <> '{}' OR octet_length(word) > 60) GROUP BY language
        ) ways
    )::tsquery;
END $$;
