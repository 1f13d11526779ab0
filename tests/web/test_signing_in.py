import re


def link_in(text):
    return re.search(r"http://\S+", text)[0]


def test_a_link_from_the_chat_survives_its_preview_and_signs_in_once(site):
    link = link_in(site.world.ada.asks("/dashboard"))
    site.world.settle()
    assert link.rpartition("/")[2] not in site.world.dump()
    assert "Sign in as Ada" in site.client().get(link).text
    browser = site.client()
    signed_in = browser.post(link)
    assert re.search(r"HttpOnly.*SameSite=lax", signed_in.headers["set-cookie"])
    assert "signed in as Ada" in browser.get("/dashboard/account").text
    assert site.client().post(link).status_code == 401
    assert browser.cookies["bethink_session"] not in site.world.dump()


def test_a_link_expires_and_is_never_given_in_a_room(site):
    link = site.link(site.world.ada)
    site.world.clock.advance(minutes=11)
    assert "expired" in site.client().post(link).text
    [in_room] = site.world.stages[0].room(site.world.ada)
    assert "only in a private chat" in in_room.asks("/dashboard")


def test_behind_https_the_cookie_is_secure(closed_site):
    site = closed_site.start(BETHINK_PUBLIC_URL="https://bethink.example.org")
    link = site.link(site.world.ada)
    assert link.startswith("https://bethink.example.org/")
    assert "Secure" in site.client().post(link.removeprefix("https://bethink.example.org")).headers["set-cookie"]


def test_a_form_needs_its_token_and_its_own_site(site):
    browser = site.browser(site.world.ada)
    assert browser.post("/dashboard/account", data={"name": "stolen"}).status_code == 403
    browser.headers["Sec-Fetch-Site"] = "cross-site"
    assert browser.submit("/account", name="stolen").status_code == 403
    assert site.world.count("credentials WHERE kind = 'key'") == 0
    assert "default-src 'none'" in browser.get("/dashboard/account").headers["content-security-policy"]


def test_signing_out_everywhere_ends_the_other_sessions(site):
    phone, laptop, other = (site.browser(user) for user in (site.world.ada, site.world.ada, site.world.bo))
    laptop.submit("/sign-out", everywhere="true")
    assert [each.get("/dashboard/account").status_code for each in (phone, laptop, other)] == [401, 401, 200]


def test_a_key_is_shown_once_stored_hashed_and_can_be_revoked(site):
    browser = site.browser(site.world.bo)
    key = re.search(r"bk_[\w-]+", browser.submit("/account", name="laptop").text)[0]
    assert key not in browser.get("/dashboard/account").text + site.world.dump()
    api = site.client(headers={"Authorization": f"Bearer {key}"})
    [listed] = api.get("/v1/keys").json()
    assert listed["name"] == "laptop"
    browser.submit(f"/account/keys/{listed['id']}/revoke")
    assert api.get("/v1/keys").status_code == 401


def test_removing_a_person_ends_their_keys_and_sessions_for_good(site):
    ada, bo = site.world.ada, site.world.bo
    api, browser = site.api(bo), site.browser(bo)
    ada.says("/people remove Bo")
    ada.presses(ada.hears(), "Remove")
    site.world.settle()
    assert (api.get("/v1/keys").status_code, browser.get("/dashboard/account").status_code) == (401, 401)
    assert site.world.count("credentials") == 0


def test_a_key_is_checked_before_anything_else_and_limits_are_stated(closed_site):
    site = closed_site.start(BETHINK_WEB__REQUESTS=3)
    site.world.clock.set("2027-01-12T10:16:00+00:00")
    for headers in ({}, {"Authorization": "Bearer bk_wrong"}, {"Authorization": f"Basic {site.key(site.world.ada)}"}):
        assert site.anonymous.post("/v1/no-such-route", content=b"{", headers=headers).status_code == 401
    api = site.api(site.world.ada)
    assert "1,048,576 bytes" in api.post("/v1/keys", content=b"x" * (2**20 + 1)).json()["error"]
    assert [api.get("/v1/keys").status_code for _ in range(3)] == [200, 200, 429]
    assert site.api(site.world.bo).get("/v1/keys").is_success
    site.world.clock.advance(minutes=1)
    assert api.get("/v1/keys").is_success


def test_keys_and_links_come_from_the_command_line(program):
    person = ["--person", "Sam"]
    assert re.fullmatch(r"bk_[\w-]{43}\n", program.run("key", "create", "--name", "cron", *person).stdout)
    number, _, described = program.run("key", "list", *person).stdout.partition("  ")
    assert described.startswith("cron, made")
    assert "has no key" in program.run("key", "revoke", number, "--person", "Eve").stderr
    assert "no longer works" in program.run("key", "revoke", number, *person).stdout
    assert program.run("dashboard", *person, BETHINK_HTTP_PORT=8420).stdout.startswith("http://127.0.0.1:8420/dash")
