from .adapter import sklearn_block as sklearn_block
from .bagging import aggr_bag as aggr_bag, esag_linear1 as esag_linear1
from .base import block as block
from .baseline import pre_bc_rubber as pre_bc_rubber
from .cascade import block_cascade as block_cascade
from .confusion import estlog_classxclass as estlog_classxclass
from .criteria import (
    fsgt as fsgt,
    fsgt_fisher as fsgt_fisher,
    fsgt_infgain as fsgt_infgain,
    fsgt_maxentr as fsgt_maxentr,
)
from .data import irdata as irdata
from .decision import decider as decider
from .derivative import pre_diff_sg as pre_diff_sg
from .groups import (
    cascade_gragdecider as cascade_gragdecider,
    grag_classes_first as grag_classes_first,
    grag_classes_vote as grag_classes_vote,
    grag_mean as grag_mean,
)
from .normalisation import (
    pre_meanc as pre_meanc,
    pre_norm as pre_norm,
    pre_norm_amide1 as pre_norm_amide1,
    pre_norm_meanc as pre_norm_meanc,
    pre_norm_std as pre_norm_std,
    pre_norm_vector as pre_norm_vector,
    pre_std as pre_std,
)
from .pca import fcon_pca as fcon_pca
from .pictures import plot_estlog as plot_estlog, plot_means as plot_means
from .rating import rater as rater
from .reading import read_irdata as read_irdata
from .selection import data_select_hierarchy as data_select_hierarchy, fsel as fsel
from .subsets import sgs_crossval as sgs_crossval, sgs_randsub as sgs_randsub
from .tree import clssr_tree as clssr_tree
