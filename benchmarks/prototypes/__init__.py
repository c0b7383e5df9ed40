"""Twenty small games, each sound, and each with a variant that has one planted design flaw.

They measure a tool that looks for flaws: it should find the planted ones, and blame none of the sound games.
"""

from typing import NamedTuple

from benchmarks.prototypes import auctions, boards, card_games, dice, races, roles


class Pair(NamedTuple):
    """A sound game, its variant, the kind of flaw, and the card, action, decision, option or role at fault."""

    sound: type
    flawed: type
    kind: str
    subject: str


PAIRS = [
    Pair(auctions.SaltAuction, auctions.SaltAuctionFixedGavel, "seats", ""),
    Pair(races.Regatta, races.RegattaStaggered, "seats", ""),
    Pair(roles.Poacher, roles.PoacherWellPaidWarden, "role", "warden"),
    Pair(roles.Council, roles.CouncilRichGuild, "role", "Guild"),
    Pair(card_games.Parade, card_games.ParadeGreatDragon, "card", "Dragon"),
    Pair(card_games.ThreeFords, card_games.ThreeFordsLameLancer, "card", "Lancer"),
    Pair(dice.Lifeboat, dice.LifeboatThimble, "action", "bail"),
    Pair(boards.Hamlet, boards.HamletRichFair, "action", "fair"),
    Pair(card_games.Lanterns, card_games.LanternsDeafTable, "decision", "trumps"),
    Pair(boards.Potters, boards.PottersOneMarket, "decision", "market"),
    Pair(auctions.Tenders, auctions.TendersWindfalls, "skill", ""),
    Pair(dice.Prospectors, dice.ProspectorsMotherLode, "skill", ""),
    Pair(races.Couriers, races.CouriersOpenRoad, "comeback", ""),
    Pair(races.Vintners, races.VintnersGlut, "comeback", ""),
    Pair(dice.SoupKitchen, dice.SoupKitchenStars, "ties", ""),
    Pair(boards.Wards, boards.WardsHeadCount, "ties", ""),
    Pair(dice.PearlDivers, dice.PearlDiversMonsoon, "length", ""),
    Pair(races.WhiteElephants, races.WhiteElephantsFreeRefusal, "unfinished", ""),
    Pair(auctions.FishQuay, auctions.FishQuayLostRebate, "rule", "rebate"),
    Pair(card_games.Herbarium, card_games.HerbariumMisprint, "rule", "Fern"),
]
