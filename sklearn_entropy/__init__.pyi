from . import datasets as datasets
from .estimators.kmer_entropy import RenyiKmerFeaturizer as RenyiKmerFeaturizer
from .estimators.kmer_entropy import ShannonKmerFeaturizer as ShannonKmerFeaturizer
from .estimators.kmer_entropy import TsallisKmerFeaturizer as TsallisKmerFeaturizer
from .io.reading import read_sequences as read_sequences

__version__: str
