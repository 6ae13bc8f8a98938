"""Small files in the corpora's formats."""

import random

RIVER = ["muddy", "stream", "reeds", "fishing", "water", "flood", "boats", "shore"]
MONEY = ["loan", "cheque", "account", "interest", "manager", "savings", "credit", "deposit"]
KITCHEN = ["boiling", "tea", "stove", "steam", "whistles", "cups", "copper", "pours"]


def running_text(each=30):
    """Distinct sentences in which bank has two kinds of context, and kettle one."""
    draw = random.Random(0)
    return [
        f"The {' '.join(draw.sample(topic, 5))} of the {draw.choice(forms)} in item {number}."
        for topic, forms in ((RIVER, ["bank", "banks"]), (MONEY, ["bank", "banks"]), (KITCHEN, ["kettle"]))
        for number in range(each)
    ]


def eurosense_sentence(number, language, text, annotations):
    tags = "".join(
        f'<annotation lang="{lang}" type="NASARI" anchor="{anchor}" lemma="{lemma}" coherenceScore="0.1" '
        f'nasariScore="--">{sense}</annotation>'
        for lang, anchor, lemma, sense in annotations
    )
    texts = f'<text lang="en">The bank .</text><text lang="{language}">{text}</text>'
    return f'<sentence id="{number}">{texts}<annotations>{tags}</annotations></sentence>\n'


def greek_eurosense(path):
    """Made-up Greek nouns: three with one sense, and three each with two, four and seven."""
    stems = [
        "τράπεζα",
        "γλώσσα",
        "φύλλο",
        "κόμμα",
        "πηγή",
        "βάση",
        "ρεύμα",
        "σώμα",
        "θέση",
        "νερό",
        "ψωμί",
        "λάδι",
    ]
    counts = dict(zip(stems, [7, 7, 7, 4, 4, 4, 2, 2, 2, 1, 1, 1], strict=True))
    fillers = ["μεγάλη", "σήμερα", "εδώ", "πάντα", "νέα", "παλιά", "καλή", "μικρή"]
    draw, sentences = random.Random(0), []
    for word, (noun, senses) in enumerate(counts.items()):
        for sense in [0] * 10 + list(range(senses)):
            text = f"Η {draw.choice(fillers)} {noun} είναι {draw.choice(fillers)} {len(sentences)} ."
            sentences.append(
                eurosense_sentence(
                    len(sentences), "el", text, [("el", noun, noun, f"bn:{word:06}{sense:02}n")]
                )
            )
    path.write_text(
        f'<?xml version="1.0" encoding="UTF-8"?>\n<corpus>{"".join(sentences)}</corpus>', encoding="utf-8"
    )
    return path


def usim_round(folder, name, lemmas, annotators, first_id=1):
    """Four usages a lemma: the first two alike, the last two alike. Returns the LexSub XML for them."""
    rows, instances = ["lexsub_id1,lexsub_id2,judgment,user_id,lemma"], []
    for offset, lemma in enumerate(lemmas):
        ids = [first_id + 4 * offset + index for index in range(4)]
        head = lemma.split(".")[0]
        instances += [
            f'<instance id="{i}"><wcontext>Before . <context>Caf\xe9 &#8221 ; {i} '
            f"<head>{head}</head> &amp; so .</context> "
            "After .</wcontext></instance>"
            for i in ids
        ]
        for a in range(4):
            for b in range(a + 1, 4):
                for number, annotator in enumerate(annotators):
                    rating = 5 - number % 2 if a // 2 == b // 2 else 1 + (offset + number + a) % 2
                    rows.append(f"{ids[a]},{ids[b]},{rating},{annotator},{lemma}")
                rows.append(f"{ids[a]},{ids[b]},3.25,avg,{lemma}")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text("\n".join(rows) + "\n")
    return f"<corpus>{''.join(instances)}</corpus>"


def formats(folder):
    """The same two documents in each format of running text, by the corpus's name."""
    documents = {
        "a": ("1961", ["The/the/DET banks/bank/NOUN shut/shut/VERB ././PUNCT"]),
        "b": (
            "1999",
            ["We/we/PRON bank/bank/VERB here/here/ADV ././PUNCT", "A/a/DET bank/bank/NOUN !/!/PUNCT"],
        ),
    }
    table, conllu, vertical, tei = ["id,year,text"], [], [], ["<TEI><teiHeader/><text>"]
    for name, (year, sentences) in documents.items():
        words = [[word.split("/") for word in sentence.split()] for sentence in sentences]
        text = " ".join(" ".join(form for form, _, _ in own[:-1]) + own[-1][0] for own in words)
        table.append(f"{name},{year},{text}")
        conllu.append(f"# newdoc id = {name}\n# year = {year}")
        vertical.append(f'<doc id="{name}" year="{year}">')
        tei.append(f'<u xml:id="{name}" year="{year}">')
        for own in words:
            vertical.append("<s>")
            tei.append("<s>")
            for number, (form, lemma, tag) in enumerate(own, 1):
                joined = number == len(own) - 1
                conllu.append(
                    f"{number}\t{form}\t{lemma}\t{tag}" + "\t_" * 5 + ("\tSpaceAfter=No" if joined else "\t_")
                )
                vertical.append(f"{form}\t{tag}\t{lemma}" + "\n<g/>" * joined)
                tei.append(f'<w lemma="{lemma}" pos="{tag}" join="{"right" if joined else "no"}">{form}</w>')
            conllu.append("")
            vertical.append("</s>")
            tei.append("</s>")
        vertical.append("</doc>")
        tei.append("</u>")
    written = {"documents": ("csv", table), "conllu": ("conllu", conllu), "vertical": ("vert", vertical)}
    written["tei"] = ("xml", [*tei, "</text></TEI>"])
    for suffix, lines in written.values():
        (folder / f"corpus.{suffix}").write_text("\n".join(lines) + "\n")
    return {name: folder / f"corpus.{suffix}" for name, (suffix, _) in written.items()}


def bank_usages(topic, count, seed=0, word="bank", **cells):
    """Rows of a usages file, in one kind of context."""
    draw = random.Random(f"{topic} {seed} {word}")
    texts = [f"The {word} {' '.join(draw.sample(topic, 6))} item{seed}x{number}" for number in range(count)]
    return [{"word": word, "text": text, "start": 4, "end": 4 + len(word), **cells} for text in texts]


def bank_inventory(each=5):
    return bank_usages(RIVER, each, 1, sense="river") + bank_usages(MONEY, each, 1, sense="money")


def bank_dictionary():
    senses = {"river": RIVER, "money": MONEY}
    return [
        {"word": "bank", "sense": sense, "definition": " ".join(words)} for sense, words in senses.items()
    ]
