"""Chinese ways to tell of an event that is ahead."""

from core.language.upcoming import UpcomingWords

_EVENT = "(?P<subject>面试|考试|答辩|演讲|体检|手术|婚礼|葬礼|马拉松)"
_WHEN = r"(?P<day>明天|(周|星期|礼拜).)(上午|早上|下午|晚上)?((?P<hour>\d\d?)(点|:)(?P<minute>\d\d)?分?)?"
_HAVE = "(有|要去?)(参加|做)?(一?[个场])?"

WORDS = UpcomingWords(
    shapes=(f"我们?{_WHEN}{_HAVE}{_EVENT}", f"{_WHEN}我们?{_HAVE}{_EVENT}", f"我的{_EVENT}(是|在|是在){_WHEN}"),
    tomorrow="明天",
    weekdays=(".+一", ".+二", ".+三", ".+四", ".+五", ".+六", ".+[日天]"),
    afternoon="下午|晚上",
)
