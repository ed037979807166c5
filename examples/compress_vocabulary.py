"""Compress a vocabulary with AIB, and see how little a classifier loses by it.

The task is to tell from a function's manual page which part of SciPy it belongs to. The text is
read from the installed SciPy: © the SciPy Developers, BSD 3-Clause licence.
"""

import inspect
from importlib import import_module

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from ported.sklearn import AIBAgglomeration

SUBJECTS = ["interpolate", "linalg", "ndimage", "optimize", "signal", "special", "stats"]


def manual_pages() -> dict[str, str]:
    """Return the subject of each page, without its examples, whose imports would give it away."""
    pages = {}
    for subject in SUBJECTS:
        module = import_module(f"scipy.{subject}")
        for name, member in sorted(vars(module).items()):
            if name in module.__all__ and callable(member) and (page := inspect.getdoc(member)):
                pages[page.partition("\nExamples\n")[0]] = subject
    return pages


def main() -> None:
    pages = manual_pages()
    train, test, train_subjects, test_subjects = train_test_split(
        list(pages), list(pages.values()), stratify=list(pages.values()), random_state=0
    )
    words = CountVectorizer(token_pattern=r"\b[a-z]{3,}\b", stop_words="english", binary=True)

    plain = make_pipeline(words, MultinomialNB()).fit(train, train_subjects)
    accuracy = plain.score(test, test_subjects)
    print(f"{len(words.vocabulary_):5} words:    accuracy {accuracy:.1%}")

    for count in (200, 50, 20):
        aib = AIBAgglomeration(n_clusters=count)
        model = make_pipeline(words, aib, MultinomialNB()).fit(train, train_subjects)
        accuracy = model.score(test, test_subjects)
        kept = aib.information_kept_
        print(f"{count:5} clusters: accuracy {accuracy:.1%}, {kept:.1%} of the information")

    print("\nThe last clusters, named after their most frequent words:")
    for name in model[:-1].get_feature_names_out():
        print(" ", name)


if __name__ == "__main__":
    main()
