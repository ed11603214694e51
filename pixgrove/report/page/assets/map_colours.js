// The ways to colour the map. Each gives its categories' names, and for a row the place of its
// category, or -1.
"use strict";

function colourings() {
  const { classes, splits, problems, trees } = report;
  const groupTree = trees.find(({ key }) => key === "groups");
  const classTree = trees.find(({ key }) => key !== "groups");
  const column = (name, names, rest) => () => ({ names, rest, of: (row) => fact(name, row) });

  const branches = (tree, leafOf) => () => {
    const { leaves } = cutTree(tree, tree.branches);
    const branch = leaves.flatMap((run, place) => run.map(() => place));
    return { names: leaves.map((run) => branchName(tree, run)), rest: "none", of: (row) => branch[leafOf(row)] ?? -1 };
  };

  const errors = () => ({
    names: ["right on test", "wrong on test", "suspect label"],
    colours: ["c5", "warning", "ink"],
    rest: "not in test",
    of: (row) => {
      if (fact("suggested", row) >= 0) return 2;
      return fact("predicted", row) < 0 ? -1 : Number(fact("predicted", row) !== fact("label", row));
    },
  });

  const found = new Map();
  // Where there are too many for the palette, their tree's branches come first.
  const offer = (name, plain, tree, leafOf, branchesName) => {
    if (tree && tree.names.length > PALETTE.length) found.set(branchesName, branches(tree, leafOf));
    found.set(name, plain);
  };
  if (classes.length) {
    const leaves = placesOf(classTree?.names ?? []);
    const leafOf = (row) => leaves.get(classes[fact("label", row)]);
    offer("Class", column("label", classes, "no label"), classTree, leafOf, "Branch of the class tree");
  }
  if (groupTree) {
    offer("Group", column("group", groupTree.names), groupTree, (row) => fact("group", row), "Branch of the groups' tree");
  }
  if (classes.length) found.set("Split", column("split", splits)).set("Error", errors);
  return found.set("Finding", column("problem", problems, "none"));
}
