"""Who made the known word usage graphs, and the scores that Periti and Tahmasebi (2024) report on them."""

from probekit.gold import Published, Task

_SYSTEMS = ("That language's BERT", "mBERT", "XLM-R", "XL-LEXEME")


def _row(task: Task, *scores: float | None) -> list[Published]:
    measure = "ari" if task == "induction" else "spearman"
    return [
        Published(
            task,
            measure,
            system,
            score,
            "trained for senses" if system == "XL-LEXEME" else "not trained on the task",
            "Periti and Tahmasebi, 2024",
        )
        for system, score in zip(_SYSTEMS, scores, strict=True)
        if score is not None
    ]


#: By the name of the data set's folder.
PERITI_AND_TAHMASEBI = {
    "dwug_en": [
        *_row("change", 0.563, 0.363, 0.444, 0.886),
        *_row("similarity", None, 0.332, None, 0.626),
        *_row("induction", None, 0.067, None, 0.273),
    ],
    "dwug_de": [
        *_row("change", 0.271, 0.398, 0.264, 0.839),
        *_row("similarity", None, 0.344, None, 0.628),
        *_row("induction", None, 0.054, None, 0.300),
    ],
    "nordiachange": _row("change", 0.441, 0.279, 0.195, 0.659),
}
MAKERS = {
    "dwug_en": ("schlechtweg2021", "schlechtweg2024"),
    "dwug_de": ("schlechtweg2021",),
    "dwug_de_sense": ("schlechtweg2021", "schlechtweg2023"),
    "nordiachange": ("kutuzov2022",),
    "rudsi": ("aksenova2022",),
}
