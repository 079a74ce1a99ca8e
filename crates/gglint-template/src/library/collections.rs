//! Ansible's filters and tests for lists and dictionaries.

use indexmap::IndexSet;
use minijinja::value::{Kwargs, Rest, Tuple, ValueKind};
use minijinja::{Environment, State, Value};

use super::{Outcome, unsupported};
use crate::variables::Map;

type List = Vec<Value>;

pub(super) fn add_to(environment: &mut Environment) {
    environment.add_filter("dict2items", to_items);
    environment.add_filter("items2dict", to_dictionary);
    environment.add_filter("combine", combine);
    environment.add_filter("flatten", |items: List, levels: Option<usize>, options: Kwargs| {
        let levels = levels.or(options.get("levels")?).unwrap_or(usize::MAX);
        options.assert_all_used().map(|()| flatten(items, levels))
    });
    environment.add_filter("product", product);
    environment.add_filter("subelements", subelements);
    environment.add_filter("extract", |key: Value, owner: Value| owner.get_item(&key));
    // Ansible promises no order for these three.
    environment.add_filter("union", |a: List, b: List| Value::from_iter(&set(a) | &set(b)));
    environment.add_filter("intersect", |a: List, b: List| Value::from_iter(&set(a) & &set(b)));
    environment.add_filter("difference", |a: List, b: List| Value::from_iter(&set(a) - &set(b)));
    environment.add_test("subset", |a: List, b: List| set(a).is_subset(&set(b)));
    environment.add_test("superset", |a: List, b: List| set(a).is_superset(&set(b)));
    environment.add_test("any", |items: List| items.iter().any(Value::is_true));
    environment.add_test("all", |items: List| items.iter().all(Value::is_true));
    environment.add_test("contains", |state: &mut State, items: Value, item: Value| {
        state.perform_test("in", &[item, items])
    });
}

fn set(items: List) -> IndexSet<Value> {
    items.into_iter().collect()
}

fn entries(dictionary: &Value) -> Outcome<impl Iterator<Item = (Value, Value)> + use<>> {
    let object = dictionary.as_object().filter(|_| dictionary.kind() == ValueKind::Map);
    object.and_then(|it| it.try_iter_pairs()).ok_or_else(unsupported)
}

fn field_names(options: &Kwargs) -> Outcome<(Value, Value)> {
    let key = options.get::<Option<&str>>("key_name")?.unwrap_or("key");
    let value = options.get::<Option<&str>>("value_name")?.unwrap_or("value");
    options.assert_all_used().map(|()| (key.into(), value.into()))
}

fn to_items(dictionary: &Value, options: Kwargs) -> Outcome {
    let names = field_names(&options)?;
    let item = |(key, value)| Map::from([(names.0.clone(), key), (names.1.clone(), value)]);
    Ok(entries(dictionary)?.map(item).map(Value::from_object).collect())
}

fn to_dictionary(items: List, options: Kwargs) -> Outcome {
    let (key, value) = field_names(&options)?;
    let pairs = items.iter().map(|item| Ok((item.get_item(&key)?, item.get_item(&value)?)));
    pairs.collect::<Outcome<Map>>().map(Value::from_object)
}

fn combine(dictionaries: Rest<Value>, options: Kwargs) -> Outcome {
    let is_recursive = options.get::<Option<bool>>("recursive")?.unwrap_or(false);
    options.assert_all_used()?;
    merge(&flatten(dictionaries.0, 1), is_recursive)
}

fn merge(dictionaries: &[Value], is_recursive: bool) -> Outcome {
    let mut all = Map::new();
    for dictionary in dictionaries {
        for (key, mut value) in entries(dictionary)? {
            let old = all.get(&key).filter(|old| old.kind() == ValueKind::Map);
            if let Some(old) = old.filter(|_| is_recursive && value.kind() == ValueKind::Map) {
                value = merge(&[old.clone(), value], true)?;
            }
            all.insert(key, value);
        }
    }
    Ok(Value::from_object(all))
}

fn flatten(items: List, levels: usize) -> List {
    let is_null = |it: &Value| it.is_none() || matches!(it.as_str(), Some("None" | "null"));
    let each = items.into_iter().filter(|item| !is_null(item)).flat_map(|item| {
        match item.try_iter().ok().filter(|_| levels > 0 && item.kind() == ValueKind::Seq) {
            Some(inner) => flatten(inner.collect(), levels - 1),
            None => vec![item],
        }
    });
    each.collect()
}

fn product(state: &State, lists: Rest<List>) -> Outcome {
    let size = lists.iter().fold(lists.len(), |size, list| size.saturating_mul(list.len().max(1)));
    state.consume_fuel(size as u64)?;
    let rows = lists.iter().fold(vec![List::new()], |rows, list| {
        let longer = |row: &List, item: &Value| row.iter().chain([item]).cloned().collect();
        rows.iter().flat_map(|row| list.iter().map(move |item| longer(row, item))).collect()
    });
    Ok(rows.into_iter().map(Tuple::from).collect())
}

fn subelements(items: List, path: &str) -> Outcome {
    let mut pairs = Vec::new();
    for item in items {
        let inner = path.split('.').try_fold(item.clone(), |owner, key| owner.get_attr(key))?;
        if inner.kind() != ValueKind::Seq {
            return Err(unsupported());
        }
        pairs.extend(inner.try_iter()?.map(|it| Value::from(Tuple::from([item.clone(), it]))));
    }
    Ok(pairs.into())
}
