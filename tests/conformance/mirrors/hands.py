"""A served hand, which a viewer may know only by its size."""


def change_hand(player, order, *, gained=(), lost=()):
    """A card that the viewer did not see is None."""
    player["hand_size"] += len(gained) - len(lost)
    if player["hand"] is None or None in (*gained, *lost):
        player["hand"] = None
    else:
        player["hand"] = changed(player["hand"], order, gained=gained, lost=lost)


def changed(cards, order, *, gained=(), lost=()):
    cards = [*cards, *gained]
    for card in lost:
        cards.remove(card)
    return sorted(cards, key=order.index)
