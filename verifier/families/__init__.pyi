from .acyclic import dags as dags
from .bayesian import networks as networks
from .coloured import coloured_graphs as coloured_graphs
from .formulas import circuits as circuits
from .formulas import cnfs as cnfs
from .turing import machines as machines
from .undirected import graphs as graphs
