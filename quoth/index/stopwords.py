"""Words that carry grammar and no subject. All are in lower case, with Latin accents folded."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# "us" and "may" are missing on purpose: they are also a country and a month.
ENGLISH = _words("""
    a about after again all also am an and any anyone anything are as at be because been before being between both
    but by can cannot could did do does doing during each either else for from had has have having he her here hers
    herself him himself his how i if in into is it its itself just many me might much must my myself neither no nor
    not of on onto or other our ours ourselves please shall she should so some someone something such than that the
    their theirs them themselves then there these they this those through to too upon very was we were what whatever
    whats when where whether which while who whom whose why will with within would you your yours yourself
""")

# German, Spanish, French, Portuguese and Italian, less what English or its acronyms use: die, war, son, sin, pour, un.
EUROPEAN = _words("""
    aber als auch auf aus bei beim das dass dem der des durch ein eine einem einen einer eines fur gibt haben hatte
    ich im ist kann konnen nach nicht oder sich sie sind uber und viel viele vom von wann waren warum welche welchem
    welchen welcher welches wem wer werden wessen wie wieviel wir wird wo wodurch wofur woher wohin womit wurde wurden
    zu zum zur
    como cual cuales cuando cuanta cuantas cuanto cuantos de del donde el ella en entre es esta estan este fue fueron
    la las lo los pero por puede puedo que quien quienes se sobre su sus tiene una unas unos
    au aux avec ce ces cette combien dans du elle est etait ete il ils je le les nous ou pas pourquoi qu quand quel
    quelle quelles quels qui quoi sont sur une vous
    ao aos da foi foram nao onde pela pelo quais qual quando quantas quanto quantos quem uma
    che cosa degli dei della delle di gli nel nella perche quale quali quanta quante quanti sono
""")

# Hindi words, and the Chinese and Japanese characters and pairs that ask a question or mark a case.
ASIAN = _words("""
    और कब कहाँ कहां का कि कितना कितनी कितने किस की के कैसे को कौन क्या क्यों था थी थे ने पर में यह वह से है हैं
    的 了 是 吗 呢 什 么 哪 谁 什么 多少 哪个 哪些 哪里 如何 怎么 为什 是什 是谁 是多
    は が の を に で と か す ま 何 です すか ます
""")

STOP_WORDS = ENGLISH | EUROPEAN | ASIAN
