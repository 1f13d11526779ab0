"""A person's Matrix app: a real nio client with encryption, driven from the test's thread."""

import io
from collections import defaultdict

import nio
from nio.crypto import DeviceStore, GroupSessionStore, SessionStore, decrypt_attachment

_FILTER = {"room": {"timeline": {"limit": 500}}}


class _NoStore:
    """nio binds its tables to one database for the whole process, so a second store would race with the bot's."""

    load_sessions = staticmethod(SessionStore)
    load_inbound_group_sessions = staticmethod(GroupSessionStore)
    load_device_keys = staticmethod(DeviceStore)
    load_outgoing_key_requests = staticmethod(dict)
    load_encrypted_rooms = staticmethod(set)

    def __init__(self, *_):
        pass

    def __getattr__(self, name):
        return lambda *_: None


class App:
    def __init__(self, url, login, run):
        self.login = login
        self.timelines = defaultdict(list)
        """Each room's events as JSON, decrypted where that was possible."""
        self.to_device = []
        self._run = run
        config = nio.AsyncClientConfig(store=_NoStore, max_timeouts=0, max_limit_exceeded=0)
        self.nio = nio.AsyncClient(url, login.user, store_path="unused", config=config)
        self.nio.restore_login(login.user, login.device, login.token)
        self.do(self.nio.keys_upload())

    def do(self, call):
        response = self._run(call)
        assert not isinstance(response, nio.ErrorResponse), response
        return response

    def sync(self, wait=0):
        response = self.do(self.nio.sync(timeout=round(wait * 1000), sync_filter=_FILTER))
        self.to_device += [event.source for event in response.to_device_events]
        for room, joined in response.rooms.join.items():
            self.timelines[room] += [event.source | {"sealed": event.decrypted} for event in joined.timeline.events]

    def send(self, room, content, kind="m.room.message"):
        self.sync()
        if self.nio.should_query_keys:
            self.do(self.nio.keys_query())
        return self.do(self.nio.room_send(room, kind, content, ignore_unverified_devices=True)).event_id

    def send_without_key(self, room, content):
        """Returns a function that sends the key after all."""
        olm = self.nio.olm
        self.sync()
        members = list(self.nio.rooms[room].users)
        olm.create_outbound_group_session(room)
        withheld = [messages for _, messages in olm.share_group_session_parallel(room, members, True)]
        olm.outbound_group_sessions[room].shared = True
        self.send(room, content)
        self.nio.invalidate_outbound_session(room)

        def release():
            for messages in withheld:
                for user, devices in messages["messages"].items():
                    for device, sealed in devices.items():
                        self.do(self.nio.to_device(nio.ToDeviceMessage("m.room.encrypted", user, device, sealed)))

        return release

    def upload(self, room, data, mime):
        """The fields by which a message refers to the file."""
        is_encrypted = self.nio.rooms[room].encrypted
        response, keys = self._run(self.nio.upload(io.BytesIO(data), mime, encrypt=is_encrypted, filesize=len(data)))
        return {"file": keys | {"url": response.content_uri}} if is_encrypted else {"url": response.content_uri}

    def download(self, room, content):
        """A file must be encrypted if its room is."""
        if not self.nio.rooms[room].encrypted:
            return self.do(self.nio.download(content["url"])).body
        file = content["file"]
        assert "url" not in content
        sealed = self.do(self.nio.download(file["url"])).body
        return decrypt_attachment(sealed, file["key"]["k"], file["hashes"]["sha256"], file["iv"])

    def close(self):
        self._run(self.nio.close())
