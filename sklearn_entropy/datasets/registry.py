"""What each public data set is, who made it, and where its files are."""

import csv
from functools import cache
from importlib.resources import files
from typing import NamedTuple


class RemoteFile(NamedTuple):
    file: str  # its path in the cache
    label: str
    split: str
    sha256: str
    url: str


class Dataset(NamedTuple):
    paper_name: str | None
    positive_class: str | None
    status: str  # "exact" or "stand-in", measured against the set that the paper used
    description: str
    credit: str


_MATHFEATURE = "copy in github.com/Bonidia/MathFeature"

DATASETS = {
    "lncrna": Dataset(
        "D1",
        "lncRNA",
        "exact",
        "500 lncRNA and 500 mRNA.",
        "Bonidia et al., github.com/Bonidia/TsallisEntropy",
    ),
    "circrna": Dataset(
        "D2",
        "circRNA",
        "stand-in",
        "The first 500 circRNA and 500 lncRNA of the paper's source. Which ones the paper took is unknown.",
        "Bonidia et al. 2021, doi:10.1093/bib/bbab011",
    ),
    "phage_virion": Dataset(
        "D3",
        "PVP",
        "exact",
        "129 phage virion proteins and 272 others.",
        "PVP-SVM benchmark, copy in github.com/Shoombuatong/Dataset-Code",
    ),
    "sigma70": Dataset("D4", "promoter", "exact", "741 sigma70 promoters and 1,400 others, 81 nt.", _MATHFEATURE),
    "anticancer": Dataset("D5", "anticancer", "exact", "138 anticancer peptides and 206 others.", _MATHFEATURE),
    "sars_cov_2": Dataset(
        "D6",
        "SARS-CoV-2",
        "stand-in",
        "418 SARS-CoV-2 and 234 Zika and dengue records, in place of the paper's 24,815 genomes.",
        "GenBank submitters, through Nextstrain's example data",
    ),
    "recombination": Dataset(
        "D7",
        "Hot",
        "exact",
        "478 recombination hot spots and 572 cold spots.",
        "iRSpot benchmark, copy in github.com/Fatima-Khan12/iRspot_DNN",
    ),
    "hiv_crf": Dataset(
        "D8",
        "CRF",
        "stand-in",
        "HIV-1 pol fragments: 1,002 recombinant forms and 350 pure subtypes, in place of the paper's 100 + 100.",
        "Remita et al., github.com/maremita/CASTOR_KRFE",
    ),
    "bacterial_rna": Dataset(
        "D9",
        None,
        "exact",
        "488 sRNA, 597 tRNA and 247 rRNA, train and test pooled. The paper counts 595 tRNA.",
        "Bonidia et al., github.com/Bonidia/BioAutoML",
    ),
    "viral": Dataset(
        None,
        None,
        "stand-in",
        "180 genomes in 6 classes: the rank paper's development split, in place of its training and test files. "
        "The source permutes the letters; they are restored here (A, C, G, T to G, T, C, A).",
        "github.com/arminZolfaghari/DNA-Sequence-Classification",
    ),
}


@cache
def remote_files() -> dict[str, list[RemoteFile]]:
    """The pinned files of each data set, and of the inputs that only the benchmarks use."""
    listed: dict[str, list[RemoteFile]] = {}
    lines = files(__package__).joinpath("files.tsv").read_text(encoding="utf-8").splitlines()
    for row in csv.DictReader(lines, delimiter="\t"):
        listed.setdefault(row.pop("dataset"), []).append(RemoteFile(**row))
    return listed
