from graphlib import TopologicalSorter

import grimp


def test_no_module_imports_itself_by_way_of_others():
    """Imports under TYPE_CHECKING count too. A failure names the modules in the circle."""
    graph = grimp.build_graph("tgbot", "miniapp", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    TopologicalSorter(imports).prepare()
