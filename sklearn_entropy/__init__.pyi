from . import datasets as datasets
from . import plot as plot
from .estimators.augmenters import CenterCropAugmenter as CenterCropAugmenter
from .estimators.augmenters import EntropyCropAugmenter as EntropyCropAugmenter
from .estimators.augmenters import KolmogorovCropAugmenter as KolmogorovCropAugmenter
from .estimators.augmenters import RandomCropAugmenter as RandomCropAugmenter
from .estimators.augmenters import RatioCropAugmenter as RatioCropAugmenter
from .estimators.classifier import EntropyClassifier as EntropyClassifier
from .estimators.cross_entropy import CrossEntropyFeaturizer as CrossEntropyFeaturizer
from .estimators.ensemble import CropEnsembleClassifier as CropEnsembleClassifier
from .estimators.entropy_rank import EntropyRankTransformer as EntropyRankTransformer
from .estimators.entropy_rank import entropy_distribution as entropy_distribution
from .estimators.entropy_rank import entropy_rank_ratio as entropy_rank_ratio
from .estimators.kmer_entropy import RenyiKmerFeaturizer as RenyiKmerFeaturizer
from .estimators.kmer_entropy import ShannonKmerFeaturizer as ShannonKmerFeaturizer
from .estimators.kmer_entropy import TsallisKmerFeaturizer as TsallisKmerFeaturizer
from .estimators.kmer_vectorizer import KmerVectorizer as KmerVectorizer
from .estimators.mutual_information import MutualInformationFeaturizer as MutualInformationFeaturizer
from .evaluation.comparison import compare as compare
from .io.reading import read_sequences as read_sequences
from .profiles.profile import entropy_profile as entropy_profile

__version__: str
