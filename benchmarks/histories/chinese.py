"""Made-up Chinese prose: sentence patterns filled from lists of words. A slash parts two words."""

import re
from random import Random

from benchmarks.histories.model import HAN

_WORDS = {
    "who": "母亲 船长 邻居 老陈 姑妈 木匠 小梅 邮差 房东 舅舅 医生 裁缝 学徒 掌柜 外婆 渔夫 校长 表哥",
    "when": "清晨 傍晚 昨夜 午后 那年 除夕 初秋 雨后 黎明 周末 深冬 饭前 次日 月底 临走 半夜",
    "where": "码头 厨房 桥边 车站 后院 祠堂 山脚 集市 阁楼 河岸 巷口 茶馆 仓库 田埂 渡口 书店 走廊 井旁",
    "how": "悄悄 慢慢 仔细 匆忙 终于 忽然 照例 勉强 反复 独自 顺手 特意 依旧 赶紧 偶尔 认真",
    "does": "收起 打开 修好 寻找 放下 擦净 带走 翻看 递出 藏起 捡回 卖掉 包好 借来 清点 搬动 挂上 认出",
    "kind": "破旧 沉重 潮湿 崭新 褪色 精致 普通 陌生 发黄 结实 冰凉 细长 粗糙 贵重 笨拙 干燥",
    "what": "雨伞 账本 灯笼 皮箱 信件 渔网 钥匙 棉袄 地图 瓷碗 相片 算盘 竹篮 怀表 药方 镜子 车票 铜锁",
    "sky": "北风 薄雾 月光 细雨 炊烟 钟声 乌云 潮水 晚霞 雪花 蝉鸣 尘土",
    "goes": "散去 升起 停歇 逼近 飘落 消失 涌来 退尽 弥漫 回荡",
    "feels": "安心 难过 惭愧 欢喜 疲倦 诧异 踏实 着急 委屈 后悔 得意 茫然",
}
_PATTERNS = (
    "{when}，{who}/在/{where}/{how}/{does}/了/{kind}/的/{what}。",
    "{where}/的/{sky}/{how}/{goes}，{who}/觉得/有些/{feels}。",
    "{who}/说：“{when}/别忘了/去/{where}/{does}/{what}。”",
    "难道/{who}/{when}/没有/{does}/那件/{kind}/的/{what}/吗？",
    "等到/{sky}/{goes}，{who}/才/{how}/{does}/{what}，心里/十分/{feels}。",
    "{what}/虽然/{kind}，{who}/却/{how}/把/它/留在/{where}。",
    "谁/也/想不到，{when}/{where}/竟/有/这么/{kind}/的/{what}！",
    "{who}/一边/{does}/{what}，一边/望着/{sky}/从/{where}/{goes}。",
    "听说/{who}/{when}/到过/{where}；大家/为此/{feels}/了/很久。",
    "“{what}/太/{kind}/了，”{who}/{feels}/地/回答。",
)


class Chinese:
    name = "Chinese"
    space = ""
    widths = (30, 36, 40)
    changeable = re.compile(f"[{HAN}]+")

    def __init__(self) -> None:
        self._lists = {name: words.split() for name, words in _WORDS.items()}
        self._words = [word for words in self._lists.values() for word in words]

    def is_clear(self, sentence: str) -> bool:
        return True

    def excerpt(self, chance: Random, length: int) -> list[list[str]]:
        return [[self.sentence(chance) for _ in range(chance.randint(1, 5))] for _ in range(length)]

    def sentence(self, chance: Random) -> str:
        fillings = {name: chance.choice(words) for name, words in self._lists.items()}
        return chance.choice(_PATTERNS).format(**fillings)

    def word(self, chance: Random) -> str:
        return chance.choice(self._words)

    def phrase(self, chance: Random, length: int) -> str:
        return "/".join(chance.sample(self._words, length))
