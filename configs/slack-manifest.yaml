# Paste this at https://api.slack.com/apps, under Create New App, From a manifest. docs/run/slack.md has the rest.
display_information:
  name: Bethink
  description: Remembers what you tell it, and keeps your reminders and lists
features:
  app_home:
    home_tab_enabled: true
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  bot_user:
    display_name: Bethink
    always_online: true
  slash_commands:
    # Slack reserves names such as /remind, so every command goes through this one.
    - command: /bethink
      description: Give Bethink a command
      usage_hint: help | remind | reminders | moments
      should_escape: true
oauth_config:
  scopes:
    bot:
      - app_mentions:read
      - channels:history
      - channels:read
      - chat:write
      - commands
      - files:read
      - files:write
      - groups:history
      - groups:read
      - im:history
      - im:read
      - mpim:history
      - mpim:read
      - reactions:read
      - reactions:write
      - users:read
settings:
  event_subscriptions:
    bot_events:
      - app_home_opened
      - app_mention
      - channel_archive
      - channel_deleted
      - channel_id_changed
      - channel_left
      - group_archive
      - group_deleted
      - group_left
      - member_joined_channel
      - member_left_channel
      - message.channels
      - message.groups
      - message.im
      - message.mpim
      - reaction_added
      - reaction_removed
  interactivity:
    is_enabled: true
  org_deploy_enabled: false
  socket_mode_enabled: true
  token_rotation_enabled: false
