"""English words that turn up in talk about anything, so that sharing one says nothing of where a text came from."""

EVERYDAY = """
    able actually add afternoon ago almost already also always amazing another answer anyone anything around ask away
    back bad become begin believe best better big bit bring buy call care case change check choose come continue cool
    could course cut day decide different done early easy either else end enough even evening ever every everyone
    everything example explain far feel felt find fine first follow forget found free full fun get give glad go goes
    going gone good got great guess half happen happy hard hear hello help hey hi high hold home hope hour idea
    important instead interesting keep kind knew know large last late later learn least leave left less let life like
    line list little ll long look lot love made main make many matter may maybe mean meet message might mind minute
    moment month morning move much must name need never new next nice night note nothing number often ok okay old one
    open part people perhaps person pick place plan please point possible pretty probably problem put question quick
    quite rather re read ready real really reason recall remember remind reply right run said saw say second see seem
    seen send set several short show side simple since small someone something sometimes soon sorry sound start stay
    step still stop stuff sure take talk tell thank thing think though thought three time today together told tomorrow
    tonight took top try turn two understand us use usual ve wait want watch way week weekend well went whole wish
    without wonder word work world would write wrong yeah year yes yesterday yet
    monday tuesday wednesday thursday friday saturday sunday
    january february march april june july august september october november december
"""
