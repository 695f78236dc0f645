"""What a problem needs when it is away from its lesson. Each key is a lesson and a name in it."""

NORMALIZING = "To normalize a value, you subtract a minimum from it, and divide by a range."
TRICUBE = (
    "The tricube gives a neighbor at the distance d from the query the weight "
    "(1 − (d / d max)³)³. The diameter is the largest distance between any two points, among the "
    "query and its neighbors."
)
PPM = "The level of carbon dioxide in the air is measured in ppm (parts per million)."
WARPING = (
    "Dynamic time warping pairs the steps of two curves, in order, so that every step has at "
    "least one partner. The warping distance is the square root of the smallest possible sum of "
    "the squared gaps in the pairs."
)

# What the lesson has said before a problem: its setting, and each rule that decides the answer.
LEAD_INS = {
    (1, "rebuild"): "A decision tree has learned the species of 57 penguins from a file with two "
    "measurements of each. The fitted tree asks two questions.",
    (1, "best_cut"): "A rule cuts these birds into two groups by the length of the bill, and gives "
    "each group its most common species.",
    (1, "more_rows"): "You compare a decision tree with kNN, which measures the distance from a "
    "query to every stored row.",
    (2, "three_birds"): "Each bird is written as (flipper length, bill length), in mm. Use the "
    "Euclidean distance, with no scaling.",
    (2, "odd_k"): "kNN predicts the species of a bird by a vote of the k nearest stored birds. A "
    "bird that is exactly as far away as the k-th nearest also votes.",
    (3, "three_ways"): "Use the measurements as they are, with no scaling.",
    (3, "text_lengths"): "A text is stored as a row of counts, with one count for each word.",
    (3, "whose_range"): f"You normalize the masses of birds for kNN. {NORMALIZING}",
    (3, "one_typo"): "kNN predicts the species of a bird from its mass and other measurements. "
    f"The table is split into training birds and test birds. {NORMALIZING}",
    (4, "two_speakers"): "The overlap distance adds one difference δ for each feature. For a "
    "category, δ is 0 if the values are equal, and 1 otherwise. For a number, δ is the gap divided "
    "by that feature's range. Two surveys list each speaker's age, town and language. In one "
    "survey, the ages go from 18 to 47.",
    (4, "numbered_sounds"): "kNN predicts the past-tense ending of a verb from its last sound. "
    "That feature's values are the 39 sounds of English, such as b, ch and z.",
    (5, "small_table"): "The modified value difference metric (MVDM) gives the distance δ(a, b) "
    "between two values of a feature. It adds, over all classes, the absolute gaps between "
    "P(class | a) and P(class | b). Here the feature is the next letter, and the class is the "
    "sound.",
    (5, "two_switches"): "A light is on when exactly one of two switches is up. All four settings "
    "of the switches are stored, and each query is one of them. You compare the overlap metric "
    "with the modified value difference metric (MVDM).",
    (6, "no_mistakes"): "A kNN model predicts the sex of a bird. You test it on the same birds "
    "that it has stored.",
    (6, "leaving_out"): "kNN predicts the sex of a bird from the length of its bill. Each of the k "
    "neighbors has one vote.",
    (6, "best_score"): "You choose k for kNN by cross-validation (CV) on a small table.",
    (7, "an_id_column"): "An ID column has a different value in every row. Measure entropy in "
    "bits, with logarithms to base 2.",
    (7, "id_gain"): "A table has one row for each verb, and the class is its past-tense ending.",
    (7, "forgetting"): "A model predicts the past tense of a verb from its sounds. Some verbs are "
    "irregular, and every stored label is right.",
    (8, "larger_k"): "With one feature, the curve that 1-NN regression predicts is a series of "
    "steps.",
    (8, "tricubing"): f"{TRICUBE} Here, all points lie on one line.",
    (8, "lone_neighbor"): f"{TRICUBE} For d max, you can choose that diameter, or the distance to "
    "the k-th neighbor. No stored row is exactly at the query.",
    (8, "abba_again"): "Four stored words have the classes A, B, C and A. Their distances d from "
    "the query are 2, 1, 4 and 3, in the same order.",
    (9, "shape_or_width"): "You fit a curve by kernel regression, with one of the usual kernels.",
    (9, "one_window"): "In kernel regression, the triangular kernel gives a row at the distance d "
    "from the query the weight 1 − d / h. The weight is 0 if d is larger than h.",
    (9, "which_kernel"): "A kernel gives the weight K(d) to a row at the distance d. It follows "
    "three rules: it is never negative, K(0) = 1, and it never increases as d grows.",
    (10, "lagging"): f"{PPM} kNN predicts it from the k rows that are nearest in time. Give your "
    "answer to one decimal.",
    (10, "forecast"): f"{PPM} One row is stored for each month until the end of 1989, and kNN "
    "predicts the level from the date alone.",
    (11, "same_error"): "You search for the feature weights with which kNN best predicts the "
    "species of birds. The distance multiplies each feature's part by that feature's weight.",
    (11, "stuck"): "You search for the feature weights that give kNN the lowest cross-validated "
    "error on a table of birds. Some columns are only noise. A move is one small change to the "
    "current weights.",
    (11, "cooling"): "Simulated annealing searches for feature weights. At the temperature $T$, it "
    "accepts a move that raises the error with the probability exp(−rise / $T$).",
    (11, "perfect_score"): "A search tries a hundred sets of feature weights for kNN, and keeps "
    "the set with the lowest cross-validated error.",
    (12, "where_to_reduce"): "Editing removes each stored row whose class its own neighbors "
    "predict wrongly.",
    (12, "many_features"): "A k-d tree halves the rows again and again, into small boxes. To find "
    "the row nearest to a query, it measures only the rows in boxes that could hold that row.",
    (13, "wrong_labels"): "Two classes lie in separate parts of a plane. With right labels, 1-NN "
    "would almost never be wrong.",
    (13, "wide_box"): "A box has one side for each feature, and all its sides are equally long. It "
    "lies wholly inside the space that the rows fill.",
    (13, "even_or_odd"): "The only feature of a row is a whole number, and the distance between "
    "two rows is the gap between their numbers.",
    (14, "baseline"): "The baseline is a model that ignores the features, and always predicts the "
    "class that it has learned to be the most common.",
    (14, "second_try"): "You have trained a model, and scored it once on held-out test rows.",
    (15, "endless_rows"): "You predict the sex of a penguin from its bill. Males and females "
    "overlap.",
    (15, "three_groups"): "You predict the sex of a penguin from the size of its bill alone. The "
    "Bayes error is the lowest error that any method can reach.",
    (15, "growing_k"): "kNN predicts one of two classes, which overlap. The Bayes error is the "
    "lowest error that any method can reach.",
    (16, "ten_tumors"): "For each of ten tumors, the table shows the share of its neighbors that "
    "vote for malignant. A share that is equal to the threshold, or above it, raises an alarm: the "
    "model predicts malignant, which is the positive class. If you round, keep two decimals.",
    (16, "far_away"): "kNN predicts from the radius of a tumor whether it is benign or malignant. "
    "The smallest stored tumors are all benign.",
    (17, "one_row"): "Each cell of the table holds an edit distance: the fewest edits that turn "
    "the letters down to its row into the letters up to its column. One edit inserts, deletes or "
    "replaces one letter.",
    (17, "half_speed"): WARPING,
    (17, "two_curves"): WARPING,
    (18, "two_texts"): "A text becomes a row with one count for each word. Use the counts as they "
    "are, with no weights.",
    (18, "without_alcohol"): "The model all-MiniLM-L6-v2 is a small neural network that turns a "
    "text into a row of numbers, called its embedding. It was trained to put related texts near "
    "each other. A search by meaning lists the words of a dictionary, starting with the one whose "
    "definition has the embedding nearest to that of the query.",
    (19, "what_comes_back"): "Each row has hundreds of features, and the database uses the kind of "
    "index that is usual for such rows.",
    (19, "counting_work"): "An inverted file is an index that groups the rows into cells, each "
    "with a center. A search opens the cells whose centers are nearest to the query, and finds the "
    "nearest row in them. A distance to a center counts like a distance to a row.",
    (19, "why_stuck"): "A greedy walk on a neighbor graph searches for the row nearest to a query. "
    "It moves along a link whenever that brings it nearer.",
    (21, "one_step"): "Give both answers to two decimals.",
}

# For a problem that asks for several numbers: what each one is, in the order of the answer.
PARTS = {
    (1, "best_cut"): ("First cut", "Second cut", "Third cut"),
    (2, "three_birds"): ("First bird", "Second bird", "Third bird"),
    (3, "three_ways"): ("Manhattan", "Euclidean", "Chebyshev"),
    (5, "small_table"): ("δ(e, h)", "δ(e, o)", "δ(h, o)"),
    (6, "leaving_out"): ("Error at k = 1", "Error at k = 3"),
    (7, "an_id_column"): ("Information gain", "Gain ratio"),
    (8, "tricubing"): ("First neighbor", "Second neighbor", "Third neighbor"),
    (11, "cooling"): ("At the first T", "At the second T"),
    (12, "merging"): ("First coordinate", "Second coordinate"),
    (15, "three_groups"): ("Bayes error", "Error of 1-NN"),
    (16, "ten_tumors"): ("Recall", "Precision"),
    (17, "one_row"): ("First cell", "Second cell", "Third cell", "Fourth cell", "Fifth cell"),
    (20, "three_strips"): ("To A", "To B"),
    (21, "one_step"): ("Slope", "Number after the step"),
}
