"""Write a share as a percentage."""


def percent(share: float, places: int = 0) -> str:
    """Write a share in percent. Only all reads as 100%, and only none reads as 0%.

    A share that would be rounded to one of those gets one more decimal. If that is still too
    few, it is written as in ">99.9%".
    """
    for shown in (places, places + 1):
        text = f"{share:.{shown}%}"
        number = float(text.removesuffix("%"))
        if number not in (0, 100) or not 0 < share < 1:
            return text
    smallest = 10**-shown
    if number == 0:
        return f"<{smallest:.{shown}f}%"
    return f">{100 - smallest:.{shown}f}%"
