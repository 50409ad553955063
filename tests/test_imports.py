from graphlib import TopologicalSorter

import grimp


def test_modules_have_no_import_cycle():
    graph = grimp.build_graph("newsmerge", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    # `static_order` raises an error that lists the cycle.
    assert set(TopologicalSorter(imports).static_order()) == graph.modules
