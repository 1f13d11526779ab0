"""Chinese for asking that something be added, ticked off, removed or moved."""

from core.language.changes import Changes

WORDS = Changes(
    add="添加|加入|加到|加上|我们需要",
    tick="勾掉|划掉|买好了|完成",
    untick="取消勾选",
    remove="删除|删掉|去掉|移除|取消",
    clear="清空",
    move="改到|推迟|移到",
    filler="请|帮我|把|从|到|在|里|中|上|的|我们|我|吧|了",
    list="清单|列表",
    reminder="提醒",
    event="日程",
    conjunction="和|然后",
    negation="不|别|没|勿",
)
