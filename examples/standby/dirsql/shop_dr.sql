CREATE TABLE shop_dr.customer (
  customer_no NUMBER(12) CONSTRAINT customer_pk PRIMARY KEY,
  email       VARCHAR2(200) NOT NULL,
  joined_on   DATE NOT NULL
);

CREATE TABLE shop_dr.item (
  item_no NUMBER(12) CONSTRAINT item_pk PRIMARY KEY,
  label   VARCHAR2(100) NOT NULL,
  price   NUMBER(9,2) NOT NULL
);

CREATE TABLE shop_dr.purchase (
  purchase_no NUMBER(12) CONSTRAINT purchase_pk PRIMARY KEY,
  customer_no NUMBER(12) NOT NULL REFERENCES shop_dr.customer,
  item_no     NUMBER(12) NOT NULL REFERENCES shop_dr.item,
  quantity    NUMBER(4) NOT NULL
);

CREATE TABLE shop_dr.payment (
  receipt     VARCHAR2(40) NOT NULL,
  purchase_no NUMBER(12) NOT NULL REFERENCES shop_dr.purchase,
  amount      NUMBER(9,2) NOT NULL
);
CREATE UNIQUE INDEX shop_dr.payment_ux ON shop_dr.payment (receipt);

CREATE TABLE shop_dr.review (
  stars NUMBER(1),
  lang  VARCHAR2(10),
  body  CLOB
);
