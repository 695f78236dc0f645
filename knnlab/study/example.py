"""A practice file: the real penguins, with the faults of a real spreadsheet added on purpose."""

import pandas as pd

from knnlab.datasets import penguin_table


def example_file() -> bytes:
    """The penguins as a spreadsheet might save them, for `read_table`. The target is "sex".

    Made up for practice: the title, "tag" (the row's number), "island code" (the island,
    numbered), "laid eggs" (yes for every female), and a second copy of the last 40 rows.
    """
    birds = penguin_table()
    birds.insert(0, "tag", range(1001, 1001 + len(birds)))
    birds.insert(1, "island code", pd.factorize(birds.pop("island"))[0] + 1)
    birds["laid eggs"] = birds["sex"].map({"female": "yes", "male": "no"})
    birds["sex"] = birds.pop("sex")
    text = pd.concat([birds, birds.tail(40)]).to_csv(
        sep=";", decimal=",", float_format="%g", na_rep="?", index=False, lineterminator="\r\n"
    )
    return f"Penguin survey, all islands\r\n\r\n{text}".encode("utf-8-sig")
