"""Chinese phrases of people who want a tool."""

from core.language.tool_phrases import ToolPhrases

WORDS = ToolPhrases(
    by_tool={
        "memorize": "记住|记下|记一下|忘|记忆|删[掉除]|从现在",
        "list": "清单|列表|购物单|待办",
        "moment": "置顶|收藏|固定|钉|我的时刻|保存.{0,4}回答",
        "task": "后台|我的任务|做完.{0,4}告诉我",
        "notes": "笔记|知识库|pdf",
        "agenda": "今天.{0,4}(安排|计划|有什么事)|日程",
        "focus": "专注|专心|集中精力|勿扰",
        "nudges": "免打扰|安静时[间段]|(别|不要|少)再?给我发|每日简报",
        "introspect": "你怎么知道|你确定|你为什么",
        "associate": "有什么(关系|联系)|联想|相关的",
        "autobiography": "我的故事|我有什么变化|我的经历",
        "calendar": "日历|日程|有空|会议",
        "send_email": "邮件|邮箱",
        "files": "文件|压缩",
        "run_command": "命令|脚本|磁盘空间|重启",
        "code": "你的源代?码",
    },
)
