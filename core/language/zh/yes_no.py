"""Chinese for yes and no, as a whole answer."""

from core.language.yes_no import YesNo

WORDS = YesNo(
    yes="好的?|是的?|对的?|可以|行|确认|确定|同意|批准|没问题|发送?吧|发送",
    no="不(要发送?|要|用|行|可以|是|同意|发|好)?了?|别发了?|否|取消|拒绝|算了|别",
    everything="全部都?|全都|所有的?|都要?",
    courtesy="请|谢谢|吧|啊|呀",
)
